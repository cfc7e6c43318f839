package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.BYTEA;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sqltype.ByteStrings;
import java.util.BitSet;
import java.util.List;

/**
 * The functions that measure, cut and edit bytea, which is represented as {@link ByteStrings}
 * specifies. Those that text also has work on a string with one character for each byte.
 */
public final class ByteaFunctions {
  private ByteaFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(ByteaFunctions.class, FunctionCategory.BYTES);
    family.overloads("||").binary("append", BYTEA);
    family.overloads("LENGTH").implementedBy("length", List.of(BYTEA), INTEGER);
    family.overloads("OCTET_LENGTH").implementedBy("length", List.of(BYTEA), INTEGER);
    family.overloads("BIT_LENGTH").implementedBy("bitLength", List.of(BYTEA), INTEGER);
    family
        .overloads("SUBSTRING")
        .implementedBy("substring", List.of(BYTEA, BIGINT, BIGINT), BYTEA)
        .optional(1);
    family.overloads("STRPOS").implementedBy("position", List.of(BYTEA, BYTEA), INTEGER);
    family
        .overloads("OVERLAY")
        .implementedBy("overlay", List.of(BYTEA, BYTEA, BIGINT, BIGINT), BYTEA)
        .optional(1);
    family
        .overloads("LIKE")
        .implementedBy("like", List.of(BYTEA, BYTEA, TEXT), BOOLEAN)
        .implementedBy("likeWithByteEscape", List.of(BYTEA, BYTEA, BYTEA), BOOLEAN);
    family.overloads("BIT_COUNT").implementedBy("bitCount", List.of(BYTEA), BIGINT);
    family.overloads("BTRIM").binary("trim", BYTEA);
    family.overloads("LTRIM").binary("trimStart", BYTEA);
    family.overloads("RTRIM").binary("trimEnd", BYTEA);
    family
        .function("GET_BYTE(bytes, position)", "The byte at that position, counted from 0.")
        .implementedBy("getByte", List.of(BYTEA, INTEGER), INTEGER)
        .example("GET_BYTE('\\x0aff', 1)", "255");
    family
        .function("SET_BYTE(bytes, position, value)", "The bytes with one replaced.")
        .implementedBy("setByte", List.of(BYTEA, INTEGER, INTEGER), BYTEA)
        .example("SET_BYTE('\\x0aff', 1, 0)", "\\x0a00");
    family
        .function(
            "GET_BIT(bytes, position)",
            "The bit at that position, counted from the lowest of the first byte.")
        .implementedBy("getBit", List.of(BYTEA, BIGINT), INTEGER)
        .example("GET_BIT('\\x02', 1)", "1");
    family
        .function("SET_BIT(bytes, position, value)", "The bytes with one bit replaced.")
        .implementedBy("setBit", List.of(BYTEA, BIGINT, INTEGER), BYTEA)
        .example("SET_BIT('\\x02', 0, 1)", "\\x03");
    return family;
  }

  public static String append(String left, String right) {
    return bytes(characters(left) + characters(right));
  }

  public static int length(String bytes) {
    return ByteStrings.length(bytes);
  }

  public static int bitLength(String bytes) {
    return ArithmeticOperators.multiply(length(bytes), Byte.SIZE);
  }

  public static String substring(String bytes, long start) {
    return bytes(TextFunctions.substring(characters(bytes), start));
  }

  public static String substring(String bytes, long start, long count) {
    return bytes(TextFunctions.substring(characters(bytes), start, count));
  }

  public static int position(String bytes, String sought) {
    return TextSearchFunctions.position(characters(bytes), characters(sought));
  }

  public static String overlay(String bytes, String insert, long start) {
    return overlay(bytes, insert, start, length(insert));
  }

  public static String overlay(String bytes, String insert, long start, long count) {
    return bytes(TextFunctions.overlay(characters(bytes), characters(insert), start, count));
  }

  public static boolean like(String bytes, String pattern, String escape) {
    return LikeOperators.like(characters(bytes), characters(pattern), escape);
  }

  public static boolean likeWithByteEscape(String bytes, String pattern, String escape) {
    return like(bytes, pattern, characters(escape));
  }

  public static long bitCount(String bytes) {
    return BitSet.valueOf(ByteStrings.toBytes(bytes)).cardinality();
  }

  public static String trim(String bytes, String unwanted) {
    return trimEnd(trimStart(bytes, unwanted), unwanted);
  }

  public static String trimStart(String bytes, String unwanted) {
    return bytes(PaddingFunctions.trimStart(characters(bytes), characters(unwanted)));
  }

  public static String trimEnd(String bytes, String unwanted) {
    return bytes(PaddingFunctions.trimEnd(characters(bytes), characters(unwanted)));
  }

  public static int getByte(String bytes, int position) {
    requireIndex(position, length(bytes));
    return Byte.toUnsignedInt(ByteStrings.toBytes(bytes)[position]);
  }

  public static String setByte(String bytes, int position, int value) {
    requireIndex(position, length(bytes));
    byte[] copy = ByteStrings.toBytes(bytes);
    copy[position] = (byte) value;
    return ByteStrings.of(copy);
  }

  public static int getBit(String bytes, long position) {
    requireIndex(position, (long) length(bytes) * Byte.SIZE);
    return (getByte(bytes, (int) (position / Byte.SIZE)) >> (int) (position % Byte.SIZE)) & 1;
  }

  public static String setBit(String bytes, long position, int value) {
    if (value != 0 && value != 1) {
      throw FunctionErrors.badArgument("a bit is 0 or 1, not " + value);
    }
    int flip = (getBit(bytes, position) ^ value) << (int) (position % Byte.SIZE);
    int index = (int) (position / Byte.SIZE);
    return setByte(bytes, index, getByte(bytes, index) ^ flip);
  }

  private static void requireIndex(long position, long count) {
    if (position < 0 || position >= count) {
      throw FunctionErrors.badArgument(
          "the position " + position + " is not from 0 to " + (count - 1));
    }
  }

  private static String characters(String bytes) {
    return new String(ByteStrings.toBytes(bytes), ISO_8859_1);
  }

  private static String bytes(String characters) {
    return ByteStrings.of(characters.getBytes(ISO_8859_1));
  }
}
