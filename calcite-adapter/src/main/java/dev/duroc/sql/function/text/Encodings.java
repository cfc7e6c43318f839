package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.VOLATILE;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.number.Arithmetic;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** Text as numbers and bytes, in UTF-8. A digest is given in hexadecimal. */
public final class Encodings {
  private Encodings() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(Encodings.class);
    family.add("ASCII", List.of(TEXT), INTEGER, "firstCode");
    family.add("CHR", List.of(BIGINT), TEXT, "character");
    family.add("BIT_LENGTH", List.of(TEXT), INTEGER, "bitLength");
    family.add("HEX", List.of(TEXT), TEXT, "hex");
    family.add("MD5", List.of(TEXT), TEXT, "md5");
    family.add("SHA1", List.of(TEXT), TEXT, "sha1");
    family.add("SHA2", List.of(TEXT, INTEGER), TEXT, "sha2");
    family.add("CRC32", List.of(TEXT), BIGINT, "crc32");
    family.add("GEN_RANDOM_UUID", List.of(), TEXT, "uuid", VOLATILE);
    family.synonyms("CHR", "CHAR");
    family.synonyms("SHA1", "SHA");
    family.synonyms("GEN_RANDOM_UUID", "UUID");
    return family;
  }

  public static int firstCode(String text) {
    return text.isEmpty() ? 0 : text.codePointAt(0);
  }

  public static String character(long code) {
    if (code <= 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw Failures.badArgument("no character has the code " + code);
    }
    return Character.toString((int) code);
  }

  public static int bitLength(String text) {
    return Arithmetic.multiply(TextFunctions.octetLength(text), Byte.SIZE);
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
      throw Failures.badArgument("SHA2 gives 224, 256, 384 or 512 bits, not " + bits);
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
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance(algorithm).digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
