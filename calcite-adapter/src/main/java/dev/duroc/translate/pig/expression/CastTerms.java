package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.base.ValueKind;
import dev.duroc.sqltext.TypeNames;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** CAST. One that only widens is left out: the operator that needs a wider type asks for it. */
final class CastTerms {
  private CastTerms() {}

  static Term translate(RexCall cast, Terms terms) {
    RelDataType from = cast.getOperands().get(0).getType();
    RelDataType to = cast.getType();
    if (SqlTypeUtil.equalSansNullability(from, to)) {
      return terms.operand(cast, 0);
    }
    ValueKind source = ValueKind.of(from);
    PigType target = Terms.pigType(to);
    boolean narrows = !target.equals(PigType.DOUBLE) && !DurocTypeSystem.isUnconstrained(to);
    Term value = (narrows ? terms.exactly() : terms).operand(cast, 0);
    if (target.equals(PigType.CHARARRAY)) {
      Term text = text(value, from);
      boolean holdsAll =
          to.getPrecision() < 0
              || (source.isText()
                  && from.getPrecision() >= 0
                  && from.getPrecision() <= to.getPrecision())
              || (source == ValueKind.INTEGER && to.getPrecision() > 10);
      return holdsAll
          ? text
          : Term.call("SUBSTRING", target, text, Term.literal(0), Term.literal(to.getPrecision()));
    }
    return switch (ValueKind.of(to)) {
      case INTEGER, BIGINT -> whole(value, source, target, terms.remarks());
      case NUMERIC -> decimal(value, from, to, terms.remarks());
      case DOUBLE -> Numbers.isWhole(value) ? value : Numbers.as(target, value);
      case REAL -> value.cast(target);
      case BOOLEAN ->
          source.isText()
              ? truth(value)
              : source.isNumber() ? value.compare(Expression.Op.NOT_EQUAL, Term.literal(0)) : value;
      case DATE -> source == ValueKind.DATE ? value : DateTerms.startOfDay(instant(value, source));
      case TIMESTAMP ->
          to.getPrecision() < 3 && source != ValueKind.DATE ? refuse(cast) : instant(value, source);
      default -> source == ValueKind.INTERVAL ? value : refuse(cast);
    };
  }

  private static Term text(Term value, RelDataType type) {
    ValueKind kind = ValueKind.of(type);
    boolean fixedPlaces = kind == ValueKind.NUMERIC && !DurocTypeSystem.isUnconstrained(type);
    if (fixedPlaces && !(Numbers.isWhole(value) && type.getScale() == 0)) {
      Term number = Numbers.isWhole(value) ? Numbers.as(PigType.BIGDECIMAL, value) : value;
      return Term.call(
          "SPRINTF", PigType.CHARARRAY, Term.literal("%." + type.getScale() + "f"), number);
    }
    return switch (kind) {
      case TEXT, UNTYPED, BOOLEAN, INTEGER, BIGINT -> value.cast(PigType.CHARARRAY);
      case DATE -> DateTerms.format(value, "yyyy-MM-dd");
      case TIMESTAMP ->
          PatternTerms.replace(DateTerms.format(value, "yyyy-MM-dd HH:mm:ss.SSS"), "\\.?0*$", "");
      default -> {
        if (fixedPlaces) {
          yield value.cast(PigType.CHARARRAY);
        }
        throw Terms.refusal("the text of this " + TypeNames.of(type))
            .because("Pig would write other digits than SQL does")
            .fix("say how many places you want: `CAST(x AS DECIMAL(12, 2))`")
            .toException();
      }
    };
  }

  private static Term whole(Term value, ValueKind source, PigType target, Remarks remarks) {
    if (Numbers.isWhole(value)) {
      return target.equals(PigType.INT) ? value.cast(target) : value;
    } else if (!source.isNumber()) {
      return value.cast(source == ValueKind.BOOLEAN ? PigType.INT : target);
    }
    NumberTerms.Rounding rounding =
        source == ValueKind.NUMERIC
            ? NumberTerms.Rounding.HALF_AWAY
            : NumberTerms.Rounding.HALF_EVEN;
    return NumberTerms.roundTo(value, Term.literal(0), rounding, remarks).cast(target);
  }

  private static Term decimal(Term value, RelDataType from, RelDataType to, Remarks remarks) {
    Term number =
        SqlTypeUtil.isCharacter(from)
            ? Term.call("TRIM", value.type(), value).cast(PigType.BIGDECIMAL)
            : value;
    boolean keepsAllPlaces =
        DurocTypeSystem.isUnconstrained(to)
            || (SqlTypeUtil.isExactNumeric(from) && from.getScale() <= to.getScale());
    return keepsAllPlaces
        ? number
        : NumberTerms.roundTo(
            number, Term.literal(to.getScale()), NumberTerms.Rounding.HALF_AWAY, remarks);
  }

  private static Term truth(Term text) {
    return text.compare(Expression.Op.MATCHES, Term.literal("(?i)\\s*(t|true|y|yes|on|1)\\s*"));
  }

  private static Term instant(Term value, ValueKind source) {
    return source.isText() ? Term.call("ToDate", PigType.DATETIME, value) : value;
  }

  private static Term refuse(RexCall cast) {
    throw Terms.refusal("a cast to " + cast.getType()).toException();
  }
}
