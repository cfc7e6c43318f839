package dev.duroc.translate.pig.expression;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Translates date formatting and parsing with templates, and the functions that count in months and
 * years.
 */
final class CalendarFunctionTranslator {
  /**
   * Maps PostgreSQL's (and, below, MySQL's) format codes to Joda's. Each code precedes any code
   * that is a prefix of it.
   */
  private static final ImmutableMap<String, String> POSTGRESQL =
      codes(
          "YYYY=yyyy YY=yy IYYY=xxxx IW=ww FMMonth=MMMM Mon=MMM FMMM=M MM=MM FMDay=EEEE Dy=EEE DDD=DDD FMDD=d DD=dd ID=e HH24=HH HH12=hh HH=hh MI=mm SS=ss MS=SSS AM=a PM=a yyyy=yyyy yy=yy mm=MM dd=dd hh24=HH mi=mm ss=ss");

  private static final ImmutableMap<String, String> MYSQL =
      codes(
          "%Y=yyyy %y=yy %M=MMMM %b=MMM %m=MM %c=M %d=dd %e=d %j=DDD %W=EEEE %a=EEE %H=HH %k=H %h=hh %i=mm %s=ss %S=ss %p=a %T=HH:mm:ss");

  private CalendarFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "TO_CHAR" ->
              SqlTypeUtil.isDatetime(call.getOperands().get(0).getType())
                  ? toChar(
                      expressions.operand(call, 0), RexTranslator.constant(call, 1, String.class))
                  : null;
          case "DATE_FORMAT" -> {
            String template = RexTranslator.constant(call, 1, String.class);
            yield DateFunctionTranslator.format(
                expressions.operand(call, 0),
                template.contains("%") ? pattern(template, MYSQL) : hivePattern(template));
          }
          case "TO_DATE", "TO_TIMESTAMP" ->
              call.operandCount() == 2 ? parse(call, expressions) : null;
          case "MONTHNAME" -> DateFunctionTranslator.format(expressions.operand(call, 0), "MMMM");
          case "DAYNAME" -> DateFunctionTranslator.format(expressions.operand(call, 0), "EEEE");
          case "WEEKDAY" ->
              NumericCoercion.plus(
                  DateFunctionTranslator.format(expressions.operand(call, 0), "e")
                      .cast(PigType.INT),
                  -1);
          case "MAKE_DATE" -> {
            List<PigExpression> parts =
                expressions.operands(call).stream()
                    .map(part -> part.cast(PigType.CHARARRAY))
                    .toList();
            PigExpression dash = PigExpression.literal("-");
            yield PigExpression.call(
                "ToDate",
                PigType.DATETIME,
                StringFunctionTranslator.concat(
                    List.of(parts.get(0), dash, parts.get(1), dash, parts.get(2))),
                PigExpression.literal("y-M-d"));
          }
          case "LAST_DAY" ->
              shifted(
                  "SubtractDuration",
                  shifted(
                      "AddDuration",
                      DateFunctionTranslator.truncate("month", expressions.operand(call, 0)),
                      "P1M",
                      expressions),
                  "P1D",
                  expressions);
          case "TIMESTAMPDIFF" ->
              between(
                  RexTranslator.constant(call, 0, String.class),
                  expressions.operand(call, 2),
                  expressions.operand(call, 1),
                  expressions);
          case "EXTRACT", "DATE_PART" -> age(call, expressions);
          default -> null;
        });
  }

  /**
   * Translates the year field of {@code AGE(later, earlier)}, which counts completed years, as for
   * a birthday.
   */
  private static @Nullable PigExpression age(RexCall extract, RexTranslator expressions) {
    if (!(extract.getOperands().get(1) instanceof RexCall age)
        || !age.getOperator().getName().equals("AGE")
        || !RexTranslator.constant(extract, 0, String.class).equalsIgnoreCase("year")) {
      return null;
    }
    List<PigExpression> ends = expressions.operands(age);
    PigExpression later =
        ends.size() == 1
            ? DateFunctionTranslator.startOfDay(PigExpression.call("CurrentTime", PigType.DATETIME))
            : ends.get(0);
    return between("year", later, Util.last(ends), expressions);
  }

  private static PigExpression between(
      String unit, PigExpression later, PigExpression earlier, RexTranslator expressions) {
    String name = unit.toLowerCase(Locale.ROOT);
    if (name.equals("year") && !expressions.annotations().guards().needs(Guard.LEAP_DAYS)) {
      return PigExpression.call("YearsBetween", PigType.LONG, later, earlier);
    }
    expressions.annotations().ignoreTimeZone();
    if (name.equals("year")) {
      expressions
          .annotations()
          .note(
              "Written as numbers, two timestamps are 10^10 apart for each whole year between them.");
      return asDigits(later)
          .apply(Expression.Op.SUBTRACT, asDigits(earlier), PigType.LONG)
          .apply(Expression.Op.DIVIDE, PigExpression.literal(10_000_000_000L), PigType.LONG);
    } else if (!name.matches("week|day|hour|minute|second")) {
      throw RexTranslator.unsupported("the unit `" + name + "`").toException();
    }
    return PigExpression.call(
        StringUtils.capitalize(name) + "sBetween", PigType.LONG, later, earlier);
  }

  private static PigExpression asDigits(PigExpression instant) {
    return DateFunctionTranslator.format(instant, "yyyyMMddHHmmss").cast(PigType.LONG);
  }

  private static PigExpression shifted(
      String function, PigExpression instant, String duration, RexTranslator expressions) {
    expressions.annotations().ignoreTimeZone();
    return PigExpression.call(function, PigType.DATETIME, instant, PigExpression.literal(duration));
  }

  /** Translates TO_CHAR. PostgreSQL pads the full name of a month or a day to nine characters. */
  private static PigExpression toChar(PigExpression instant, String template) {
    if (!template.equals("Month") && !template.equals("Day")) {
      return DateFunctionTranslator.format(instant, pattern(template, POSTGRESQL));
    }
    return PigExpression.call(
        "SPRINTF",
        PigType.CHARARRAY,
        PigExpression.literal("%-9s"),
        DateFunctionTranslator.format(instant, pattern("FM" + template, POSTGRESQL)));
  }

  private static PigExpression parse(RexCall call, RexTranslator expressions) {
    String template = RexTranslator.constant(call, 1, String.class);
    if (!template.toUpperCase(Locale.ROOT).contains("YYYY")) {
      throw RexTranslator.unsupported("parsing a date without a four-digit year").toException();
    }
    PigExpression read =
        PigExpression.call(
            "ToDate",
            PigType.DATETIME,
            expressions.operand(call, 0),
            PigExpression.literal(pattern(template, POSTGRESQL)));
    return call.getOperator().getName().equals("TO_DATE") && template.matches("(?i).*(HH|MI|SS).*")
        ? DateFunctionTranslator.startOfDay(read)
        : read;
  }

  /**
   * Validates a Hive pattern. Hive uses Java's patterns, whose common letters mean the same in
   * Joda.
   */
  private static String hivePattern(String template) {
    if (!template.matches("[yMdHhmsEaD\\W\\d]*")) {
      throw RexTranslator.unsupported("the template `" + template + "`").toException();
    }
    return template;
  }

  private static String pattern(String template, Map<String, String> codes) {
    StringBuilder pattern = new StringBuilder();
    for (String rest = template; !rest.isEmpty(); ) {
      Optional<String> code = codes.keySet().stream().filter(rest::startsWith).findFirst();
      boolean suffixed =
          code.isPresent()
              && rest.substring(code.get().length()).matches("(?s)(th|TH|SS|Y).*")
              && !code.get().startsWith("%")
              && !code.get().equals("MI");
      if (suffixed
          || (code.isEmpty() && !CharMatcher.anyOf(" -/.,:;()_").matches(rest.charAt(0)))) {
        throw RexTranslator.unsupported("`" + rest + "` in a date template").toException();
      }
      pattern.append(code.map(codes::get).orElse(rest.substring(0, 1)));
      rest = rest.substring(code.map(String::length).orElse(1));
    }
    return pattern.toString();
  }

  private static ImmutableMap<String, String> codes(String pairs) {
    return ImmutableMap.copyOf(Splitter.on(' ').withKeyValueSeparator('=').split(pairs));
  }
}
