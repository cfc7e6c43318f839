package dev.duroc.sql.function.date;

import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.INTERVAL;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.DateTimeField;
import dev.duroc.sqltype.IntervalParser;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.value.Interval;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The cast to an interval with fields, as in {@code INTERVAL '5:07.25' MINUTE TO SECOND(1)}. It is
 * the call {@code $INTERVAL(value, first, last, places)}, in which a missing field is empty. The
 * last field is the unit of a bare number in a literal, and smaller units are cut off.
 */
public final class IntervalFields {
  public static final String NAME = "$INTERVAL";

  private IntervalFields() {}

  public static FunctionFamily family() {
    FunctionFamily family = new FunctionFamily(IntervalFields.class, FunctionCategory.DATES);
    family
        .overloads(NAME)
        .implementedBy("parse", List.of(TEXT, TEXT, TEXT, INTEGER), INTERVAL)
        .implementedBy("restrict", List.of(INTERVAL, TEXT, TEXT, INTEGER), INTERVAL);
    return family;
  }

  /** Evaluates a call on constants, so that rules and translators see a plain literal. */
  public static Optional<RexNode> fold(
      RexBuilder builder, SqlParserPos at, RelDataType type, List<RexNode> operands) {
    Object value = SqlCasts.constant(operands.get(0));
    if (value != null
        && SqlCasts.constant(operands.get(1)) instanceof String first
        && SqlCasts.constant(operands.get(2)) instanceof String last
        && SqlCasts.constant(operands.get(3)) instanceof Integer places) {
      boolean literal = TypeFamily.of(operands.get(0).getType()) == TypeFamily.UNTYPED;
      Interval given =
          value instanceof String text
              ? literal ? read(text, first, last) : read(text, "", "")
              : (Interval) value;
      Interval result = restrict(given, first, last, places);
      return Optional.of(
          SqlCasts.explicit(builder, at, builder.makeLiteral(result.toString()), type));
    }
    return Optional.empty();
  }

  public static Interval parse(String text, String first, String last, int places) {
    return restrict(read(text, "", ""), first, last, places);
  }

  public static Interval restrict(Interval value, String first, String last, int places) {
    DateTimeField unit = lastField(first, last);
    return switch (unit) {
      case YEAR, MONTH, DAY, HOUR, MINUTE -> unit.truncate(value);
      default -> (Interval) TemporalType.INTERVAL.fit(value, places, 0);
    };
  }

  private static Interval read(String text, String first, String last) {
    DateTimeField unit = lastField(first, last);
    Interval value =
        IntervalParser.read(text, unit, first.equals("minute") && unit == DateTimeField.SECOND);
    if (value == null) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "cannot read `" + text + "` as INTERVAL")
          .fix(TemporalType.INTERVAL.syntaxHint())
          .toException();
    }
    return value;
  }

  private static DateTimeField lastField(String first, String last) {
    String name = last.isEmpty() ? first : last;
    return name.isEmpty() ? DateTimeField.SECOND : DateTimeField.named(name);
  }
}
