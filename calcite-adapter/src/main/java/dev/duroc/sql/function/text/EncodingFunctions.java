package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.VOLATILE;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/**
 * Character codes, encodings and hashes of strings, in UTF-8. Digests are returned in hexadecimal.
 */
public final class EncodingFunctions {
  private EncodingFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(EncodingFunctions.class, FunctionCategory.ENCODINGS);
    family
        .function("ASCII(text)", "The code of the first character.")
        .implementedBy("firstCode", List.of(TEXT), INTEGER)
        .example("ASCII('A')", "65");
    family
        .function("CHR(code)", "The character with that code.")
        .orCalled("CHAR")
        .implementedBy("character", List.of(BIGINT), TEXT)
        .example("CHR(65)", "A");
    family
        .function("BIT_LENGTH(text)", "The number of bits in its UTF-8 encoding.")
        .implementedBy("bitLength", List.of(TEXT), INTEGER)
        .example("BIT_LENGTH('pig')", "24");
    family
        .function("HEX(value)", "A number, or the bytes of a string, in upper-case hexadecimal.")
        .implementedBy("hex", List.of(TEXT), TEXT)
        .example("HEX(255)", "FF");
    family
        .function("MD5(text)", "The MD5 hash, in hexadecimal.")
        .implementedBy("md5", List.of(TEXT), TEXT)
        .example("MD5('pig')", "f74c6af46a78becb2f1bd3f95bbd5858");
    family
        .function("SHA1(text)", "The SHA-1 hash, in hexadecimal.")
        .orCalled("SHA")
        .implementedBy("sha1", List.of(TEXT), TEXT)
        .example("SHA1('pig')", "2cd4ba93087f27499adb46f6a91ddeb729b9966b");
    family
        .function("SHA2(text, bits)", "The SHA-2 hash of that size, in hexadecimal.")
        .implementedBy("sha2", List.of(TEXT, INTEGER), TEXT)
        .example(
            "SHA2('pig', 256)", "f0b8c9d84dd2b877e0b952130b73e218106fec04c23852271d390213a1ff96f4");
    family
        .function("CRC32(text)", "The CRC-32 checksum.")
        .implementedBy("crc32", List.of(TEXT), BIGINT)
        .example("CRC32('pig')", "3428422999");
    family
        .function("GEN_RANDOM_UUID()", "A random UUID, new for each row.")
        .orCalled("UUID")
        .implementedBy("uuid", List.of(), TypeFamily.UUID, VOLATILE)
        .example("GEN_RANDOM_UUID()", FunctionDoc.VARIES);
    return family;
  }

  public static int firstCode(String text) {
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  public static String character(long code) {
    if (code <= 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw FunctionErrors.badArgument("no character has the code " + code);
    }
    return Character.toString((int) code);
  }

  public static int bitLength(String text) {
    return ArithmeticOperators.multiply(TextFunctions.octetLength(text), Byte.SIZE);
  }

  public static String hex(String text) {
    return HexFormat.of().withUpperCase().formatHex(text.getBytes(UTF_8));
  }

  public static String md5(String text) {
    return digest("MD5", text);
  }

  public static String sha1(String text) {
    return digest("SHA-1", text);
  }

  public static String sha2(String text, int bits) {
    if (!List.of(0, 224, 256, 384, 512).contains(bits)) {
      throw FunctionErrors.badArgument("SHA2 gives 224, 256, 384 or 512 bits, not " + bits);
    }
    return digest("SHA-" + (bits == 0 ? 256 : bits), text);
  }

  public static long crc32(String text) {
    return Hashing.crc32().hashString(text, UTF_8).padToLong();
  }

  public static String uuid() {
    return UUID.randomUUID().toString();
  }

  private static String digest(String algorithm, String text) {
    return HexFormat.of().formatHex(digest(algorithm, text.getBytes(UTF_8)));
  }

  static byte[] digest(String algorithm, byte[] bytes) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
