package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.concat;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.matches;
import static dev.duroc.translate.pig.expression.PigCalls.replace;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.strictIn;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Ints;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.NumberTemplate;
import dev.duroc.sqltype.TypeNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;

/** Translates the conversions between numbers and text. */
final class NumberFormatTranslator {
  private static final int MAX_SCALE = 38;

  /** A template that is literal text, a leading sign, digits and commas, and more text. */
  private static final Pattern SIMPLE =
      Pattern.compile("([\"L]*)(S?)([90][90,]*|)(\\.[90]+)?([\"L]*)");

  private NumberFormatTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "TO_CHAR" ->
              SqlTypeUtil.isNumeric(call.getOperands().get(0).getType())
                  ? toChar(call, expressions)
                  : null;
          case "TO_NUMBER" -> toNumber(call, expressions);
          case "FORMAT_NUMBER" -> {
            int scale =
                Ints.constrainToRange(
                    RexTranslator.constant(call, 1, Number.class).intValue(), 0, MAX_SCALE);
            yield sprintf("%,." + scale + "f", rounded(call, scale, expressions));
          }
          default -> null;
        });
  }

  /** A number's digits, with no trailing zeros and no exponent. */
  static PigExpression withoutTrailingZeros(PigExpression number) {
    return NumericCoercion.isInteger(number)
        ? number.cast(PigType.CHARARRAY)
        : replace(sprintf("%.20f", number), "\\.?0*$", "");
  }

  /** A double as SQL prints it, which is with an exponent only if it is very large or small. */
  static PigExpression ofDouble(PigExpression value, ScriptAnnotations annotations) {
    if (NumericCoercion.isInteger(value)) {
      return value.cast(PigType.CHARARRAY);
    }
    annotations.note("Pig would print 2 as 2.0, and 10000000 as 1.0E7.");
    PigExpression number = NumericCoercion.coerce(PigType.DOUBLE, value);
    PigExpression scientific = sprintf("%.16e", number);
    PigExpression text =
        choose(
            matches(scientific, ".*e(\\+(0.|1[0-4])|-0[1-4])"),
            sprintf("%.20f", number),
            scientific);
    return strictIn(replace(text, "\\.?0*(?=e)|(?<!e.{1,4})\\.?0*$", ""), value);
  }

  /**
   * The first operand, rounded first if it could round to a zero that SPRINTF would give a sign.
   */
  private static PigExpression rounded(RexCall call, int scale, RexTranslator expressions) {
    RelDataType type = SqlCasts.withoutWidening(call.getOperands().get(0)).getType();
    PigExpression value = expressions.exactly().operand(call, 0);
    if (NumericCoercion.isInteger(value)) {
      return NumericCoercion.coerce(PigType.BIGDECIMAL, value);
    }
    return SqlTypeUtil.isDecimal(type)
            && !DurocTypeSystem.isUnconstrained(type)
            && type.getScale() <= scale
        ? value
        : NumericCoercion.coerce(
            PigType.DOUBLE,
            NumericFunctionTranslator.roundTo(
                value,
                integer(scale),
                NumericFunctionTranslator.Rounding.HALF_AWAY,
                expressions.annotations()));
  }

  private static PigExpression toChar(RexCall call, RexTranslator expressions) {
    String written = RexTranslator.constant(call, 1, String.class);
    NumberTemplate template = NumberTemplate.COMPILED.get(written);
    List<String> codes = template.codes().stream().filter(code -> !code.equals("FM")).toList();
    Matcher shape =
        SIMPLE.matcher(
            codes.stream().map(code -> code.startsWith("\"") ? "\"" : code).collect(joining()));
    RelDataType type = SqlCasts.withoutWidening(call.getOperands().get(0)).getType();
    if (!shape.matches() || template.places().isEmpty()) {
      throw RexTranslator.unsupported("the number template `" + written + "`")
          .fix(
              "use only `9`, `0`, commas and a point, with `FM`, `S` or text before them, and text after")
          .toException();
    } else if (SqlTypeUtil.isApproximateNumeric(type)) {
      throw RexTranslator.unsupported("TO_CHAR of a " + TypeNames.of(type))
          .because("SQL rounds its binary value, and Pig its decimal digits")
          .fix("cast it to DECIMAL first")
          .toException();
    }
    PigExpression number = rounded(call, template.scale(), expressions);
    PigExpression digits =
        digits(
            number,
            template,
            shape.group(3),
            !shape.group(2).isEmpty(),
            expressions.annotations().guards());
    PigExpression text =
        StringFunctionTranslator.concat(
            Stream.of(
                    literal(codes.subList(0, shape.end(1))),
                    digits,
                    literal(codes.subList(shape.start(5), codes.size())))
                .filter(part -> !"".equals(part.constant()))
                .toList());
    int places = StringUtils.remove(shape.group(3), ',').length();
    boolean fits =
        SqlTypeUtil.isDecimal(type)
            && !DurocTypeSystem.isUnconstrained(type)
            && type.getScale() <= template.scale()
            && type.getPrecision() - type.getScale() <= places;
    if (fits || !expressions.annotations().guards().needs(Guard.OVERFLOW)) {
      return text;
    }
    expressions
        .annotations()
        .note("TO_CHAR prints # for the digits of a number that its template is too short for.");
    BigDecimal limit = BigDecimal.TEN.pow(places);
    PigExpression tooLow =
        choose(
            reaches(number, Expression.Op.LESS_OR_EQUAL, limit.negate()),
            text(template.write(limit.negate())),
            text);
    return strictIn(
        choose(
            reaches(number, Expression.Op.GREATER_OR_EQUAL, limit),
            text(template.write(limit)),
            tooLow),
        number);
  }

  private static PigExpression reaches(PigExpression number, Expression.Op op, BigDecimal limit) {
    return PredicateTranslator.compare(number, op, LiteralTranslator.decimal(limit));
  }

  /** The sign and the digits of a number that fits the template, whose integer part is given. */
  private static PigExpression digits(
      PigExpression number, NumberTemplate template, String whole, boolean signed, Guards guards) {
    int scale = template.scale();
    int fraction = scale == 0 ? 0 : scale + 1;
    int width = 1 + whole.length() + fraction;
    int firstZero = whole.indexOf('0');
    boolean grouped = whole.contains(",");
    PigExpression text;
    if ((firstZero < 0 || firstZero == whole.length() - 1)
        && whole.matches("[90]*|[90]{1,3}(,[90]{3})+")) {
      text =
          sprintf(
              "%"
                  + (signed ? "+" : "")
                  + (grouped ? "," : "")
                  + (template.padded() ? Math.max(width, 2 + fraction) : "")
                  + "."
                  + scale
                  + "f",
              number);
    } else {
      text =
          sprintf(
              "%"
                  + (signed ? "+" : " ")
                  + "0"
                  + (width - StringUtils.countMatches(whole, ','))
                  + "."
                  + scale
                  + "f",
              number);
      List<String> commas = new ArrayList<>();
      for (int at = whole.indexOf(','); at >= 0; at = whole.indexOf(',', at + 1)) {
        commas.add("^.{" + (1 + at - commas.size()) + "}");
      }
      text = grouped ? replace(text, "(?<=" + String.join("|", commas) + ")", ",") : text;
      int optional = firstZero < 0 ? whole.length() - 1 : firstZero;
      text = optional > 0 ? replace(text, "(?<=^.)[0,]{1," + optional + "}", "") : text;
      text =
          template.padded()
              ? optional > 0 ? sprintf("%" + width + "s", text) : text
              : PigExpression.call("LTRIM", PigType.CHARARRAY, text);
    }
    int droppable =
        template.places().length()
            - 1
            - Math.max(template.places().indexOf('.'), template.places().lastIndexOf('0'));
    if (!template.padded() && scale > 0 && droppable > 0) {
      text = replace(text, "0{1," + droppable + "}$", "");
    }
    if (firstZero < 0 && scale > 0 && guards.needs(Guard.AMOUNTS)) {
      String space = template.padded() && !whole.isEmpty() ? " " : "";
      text = replace(text, "([-+]?)\\b0\\." + (whole.isEmpty() ? "" : "(?=\\d)"), space + "$1.");
    }
    return text;
  }

  /** The locale C has a space for a currency symbol. */
  private static PigExpression literal(List<String> codes) {
    return text(
        codes.stream().map(code -> code.equals("L") ? " " : code.substring(1)).collect(joining()));
  }

  private static PigExpression toNumber(RexCall call, RexTranslator expressions) {
    int scale = NumberTemplate.COMPILED.get(RexTranslator.constant(call, 1, String.class)).scale();
    PigExpression text = expressions.operand(call, 0);
    expressions
        .annotations()
        .note("TO_NUMBER reads the digits, the point and the sign, and skips all else.");
    PigExpression digits =
        replace(replace(text, "[^0-9.]", ""), "(?<=\\.\\d{" + scale + "})\\d+", "");
    PigExpression sign = choose(matches(text, "(?s).*[-<].*"), text("-"), text(""));
    return concat(sign, digits).cast(PigType.BIGDECIMAL);
  }
}
