package dev.duroc.sql.function.cast;

import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.BinaryType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * The casts from text to {@code bit(n)} and from that to an integer, with which queries make a
 * number of a hash. The pair is compiled as one call.
 */
public final class BitCasts {
  private BitCasts() {}

  /** Builds a cast to or from a bit string. One that no cast to an integer consumes fails later. */
  static RexNode explicit(RexBuilder builder, SqlParserPos at, RexNode operand, RelDataType type) {
    TypeFamily target = TypeFamily.of(type);
    if (TypeFamily.of(operand.getType()).isText()) {
      return builder.makeAbstractCast(at, type, operand, false);
    } else if (!operand.isA(SqlKind.CAST)
        || (type.getSqlTypeName() != SqlTypeName.INTEGER && target != TypeFamily.BIGINT)) {
      throw ExtendedTypes.bitStrings();
    }
    return JavaMethodOperator.of(
            "BITS_TO_INTEGER",
            BitCasts.class,
            target == TypeFamily.BIGINT ? "toBigint" : "toInteger")
        .binding(operand.getType().getPrecision() - ExtendedTypes.BIT)
        .call(builder, type, ((RexCall) operand).getOperands());
  }

  public static int toInteger(int length, String text) {
    return (int) read(length, text, Integer.SIZE);
  }

  public static long toBigint(int length, String text) {
    return read(length, text, Long.SIZE);
  }

  /** Reads the first bits of a text such as {@code x0aff} or {@code 0110}, padded with zeros. */
  private static long read(int length, String text, int maxLength) {
    if (!text.matches("[xX]\\p{XDigit}*|[bB]?[01]*")) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "cannot read `" + text + "` as BIT")
          .fix(BinaryType.BIT.syntaxHint())
          .toException();
    } else if (length > maxLength) {
      throw FunctionErrors.outOfRange("an integer of " + maxLength + " bits").toException();
    }
    int digitBits = text.regionMatches(true, 0, "x", 0, 1) ? 4 : 1;
    String digits = text.isEmpty() || Character.isDigit(text.charAt(0)) ? text : text.substring(1);
    long value = 0;
    for (int bit = 0; bit < length; bit++) {
      int digit =
          bit / digitBits < digits.length()
              ? Character.digit(digits.charAt(bit / digitBits), 16)
              : 0;
      value = (value << 1) | ((digit >> (digitBits - 1 - bit % digitBits)) & 1);
    }
    return value;
  }
}
