package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BYTEA;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.ByteStrings;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that convert between bytea and text or numbers, and that hash bytea. */
public final class ByteaEncodingFunctions {
  private static final int BASE64_LINE = 76;

  private ByteaEncodingFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(ByteaEncodingFunctions.class, FunctionCategory.BYTES);
    family
        .function(
            "ENCODE(bytes, format)", "The bytes as text, in the format hex, base64 or escape.")
        .implementedBy("encode", List.of(BYTEA, TEXT), TEXT)
        .example("ENCODE('pig', 'base64')", "cGln");
    family
        .function(
            "DECODE(text, format)",
            "The bytes that the text encodes. Oracle's `DECODE(value, match, result, ... [, default])` gives the result after the first match.")
        .implementedBy("decode", List.of(TEXT, TEXT), BYTEA)
        .example("DECODE('cGln', 'base64')", "\\x706967");
    family
        .function(
            "CONVERT_TO(text, encoding)",
            "The text's bytes in UTF8, LATIN1, LATIN2, LATIN9, WIN1251 or WIN1252.")
        .implementedBy("convertTo", List.of(TEXT, TEXT), BYTEA)
        .example("CONVERT_TO('é', 'UTF8')", "\\xc3a9");
    family
        .function("CONVERT_FROM(bytes, encoding)", "The text that the bytes hold in that encoding.")
        .implementedBy("convertFrom", List.of(BYTEA, TEXT), TEXT)
        .example("CONVERT_FROM('\\xe9', 'LATIN1')", "é");
    family
        .function("INT4SEND(integer)", "The four bytes of an INTEGER, highest first.")
        .implementedBy("send", List.of(TypeFamily.INTEGER), BYTEA)
        .example("INT4SEND(258)", "\\x00000102");
    family
        .function("INT8SEND(integer)", "The eight bytes of a BIGINT.")
        .implementedBy("send", List.of(TypeFamily.BIGINT), BYTEA)
        .example("INT8SEND(-2)", "\\xfffffffffffffffe");
    family
        .function("FLOAT4SEND(number)", "The four bytes of a REAL, as in IEEE 754.")
        .implementedBy("send", List.of(TypeFamily.REAL), BYTEA)
        .example("FLOAT4SEND(1::real)", "\\x3f800000");
    family
        .function("FLOAT8SEND(number)", "The eight bytes of a DOUBLE.")
        .implementedBy("send", List.of(TypeFamily.DOUBLE), BYTEA)
        .example("FLOAT8SEND(1)", "\\x3ff0000000000000");
    family.overloads("MD5").implementedBy("md5", List.of(BYTEA), TEXT);
    for (int bits : List.of(224, 256, 384, 512)) {
      family
          .function("SHA" + bits + "(bytes)", "The SHA-" + bits + " hash, as bytes.")
          .unary("sha" + bits, BYTEA)
          .example("LENGTH(SHA" + bits + "('pig'))", Integer.toString(bits / Byte.SIZE));
    }
    return family;
  }

  public static String encode(String value, String format) {
    byte[] bytes = ByteStrings.toBytes(value);
    return switch (TextFunctions.lower(format)) {
      case "hex" -> HexFormat.of().formatHex(bytes);
      case "escape" -> ByteStrings.toEscaped(bytes);
      case "base64" -> {
        String text = Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'}).encodeToString(bytes);
        // PostgreSQL also ends the last line, if its bytes fill it.
        yield bytes.length > 0 && bytes.length % (BASE64_LINE / 4 * 3) == 0 ? text + "\n" : text;
      }
      default -> throw unknownFormat(format);
    };
  }

  public static String decode(String text, String format) {
    byte[] bytes =
        switch (TextFunctions.lower(format)) {
          case "hex" -> ByteStrings.parseHex(text);
          case "escape" -> ByteStrings.parseEscaped(text);
          case "base64" -> parseBase64(CharMatcher.anyOf(" \t\n\r").removeFrom(text));
          default -> throw unknownFormat(format);
        };
    if (bytes == null) {
      throw FunctionErrors.badArgument("the text is not valid in the format `" + format + "`");
    }
    return ByteStrings.of(bytes);
  }

  private static byte @Nullable [] parseBase64(String text) {
    try {
      return text.length() % 4 == 0 ? Base64.getDecoder().decode(text) : null;
    } catch (IllegalArgumentException invalid) {
      return null;
    }
  }

  private static DurocException unknownFormat(String format) {
    return FunctionErrors.badArgument("the format `" + format + "` is not hex, base64 or escape");
  }

  public static String convertTo(String text, String encoding) {
    Charset charset = charset(encoding);
    if (!charset.newEncoder().canEncode(text)) {
      throw FunctionErrors.badArgument("the text has a character that " + encoding + " lacks");
    }
    return ByteStrings.of(text.getBytes(charset));
  }

  public static String convertFrom(String bytes, String encoding) {
    try {
      String text =
          charset(encoding)
              .newDecoder()
              .decode(ByteBuffer.wrap(ByteStrings.toBytes(bytes)))
              .toString();
      if (text.indexOf(0) >= 0) {
        throw FunctionErrors.badArgument("text cannot hold the byte 0");
      }
      return text;
    } catch (CharacterCodingException e) {
      throw FunctionErrors.badArgument("the bytes are not valid in " + encoding);
    }
  }

  private static Charset charset(String encoding) {
    return switch (TextFunctions.upper(encoding).replaceAll("[^A-Z0-9]", "")) {
      case "UTF8", "UNICODE", "SQLASCII" -> UTF_8;
      case "LATIN1", "ISO88591" -> ISO_8859_1;
      case "LATIN2", "ISO88592" -> Charset.forName("ISO-8859-2");
      case "LATIN9", "ISO885915" -> Charset.forName("ISO-8859-15");
      case "WIN1251", "WINDOWS1251" -> Charset.forName("windows-1251");
      case "WIN1252", "WINDOWS1252" -> Charset.forName("windows-1252");
      default ->
          throw Diagnostic.unsupported("the encoding `" + encoding + "`")
              .fix("use UTF8, LATIN1, LATIN2, LATIN9, WIN1251 or WIN1252")
              .toException();
    };
  }

  public static String send(int number) {
    return ByteStrings.of(Ints.toByteArray(number));
  }

  public static String send(long number) {
    return ByteStrings.of(Longs.toByteArray(number));
  }

  public static String send(float number) {
    return send(Float.floatToIntBits(number));
  }

  public static String send(double number) {
    return send(Double.doubleToLongBits(number));
  }

  public static String md5(String bytes) {
    return encode(digest("MD5", bytes), "hex");
  }

  public static String sha224(String bytes) {
    return digest("SHA-224", bytes);
  }

  public static String sha256(String bytes) {
    return digest("SHA-256", bytes);
  }

  public static String sha384(String bytes) {
    return digest("SHA-384", bytes);
  }

  public static String sha512(String bytes) {
    return digest("SHA-512", bytes);
  }

  private static String digest(String algorithm, String bytes) {
    return ByteStrings.of(EncodingFunctions.digest(algorithm, ByteStrings.toBytes(bytes)));
  }
}
