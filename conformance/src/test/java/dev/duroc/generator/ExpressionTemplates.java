package dev.duroc.generator;

import java.util.List;
import java.util.Map;

/**
 * The ways to write an expression, one a line under the type that it has.
 *
 * <p>{@code <int>} is any int, {@code <int!>} one that is never null, {@code <int=>} a constant and
 * {@code <int.>} a field. {@code <bag:int>} is a bag of one int, and {@code <list:int>} one in a
 * known order. {@code <rows>} is a bag that an operator made, and so is not null. {@code <T>} is
 * the expression's own type, and {@code <K>} the same key type each time.
 */
final class ExpressionTemplates {
  private ExpressionTemplates() {}

  static final List<String> CONDITIONS =
      lines(
          """
          <K.> <compare> <K>
          <K.> <compare> <K>
          <K.> <compare> <K=>
          <K> <equal> <K>
          <number> <compare> <number>
          <number.> <compare> <number=>
          <digits.> <compare> <number>
          <digits.> <compare> <digits.>
          <bytes.> <compare> <chararray>
          <biginteger.> <compare> <biginteger>
          <bigdecimal.> <compare> <bigdecimal>
          <datetime.> <compare> <datetime>
          <boolean.> <equal> <boolean>
          <biginteger.> <compare> <long>
          <bigdecimal.> <compare> <number>
          <bytes.> <compare> <number>
          <bytes.> <compare> <bytes.>
          <bytes.> <equal> <boolean>
          TOTUPLE(<K.>, <int>) <equal> TOTUPLE(<K>, <int.>)
          <any.> IS NULL
          <any.> IS NOT NULL
          <K> IS NOT NULL
          (<condition> AND <condition>)
          (<condition> OR <condition>)
          (<condition> OR <condition>)
          (NOT <condition>)
          <chararray> MATCHES <pattern>
          <bytes.> MATCHES <pattern>
          IsEmpty(<rows>)
          STARTSWITH(<chararray>, <chararray=>)
          ENDSWITH(<chararray>, <chararray=>)
          EqualsIgnoreCase(<chararray!>, <chararray!>)
          """);

  /** Pig does not take these in parentheses. */
  static final List<String> WHOLE_CONDITIONS =
      lines(
          """
          <K.> IN (<K=>, <K=>, <K=>)
          NOT <K.> IN (<K=>, <K>)
          <digits.> IN (<int=>, <int=>)
          <number.> IN (<number=>, <number=>)
          <bytes.> IN (<chararray=>, <chararray=>)
          """);

  static final List<String> OF_ANY_TYPE =
      lines(
          """
          (<condition> ? <T> : <T>)
          (<condition> ? <T> : null)
          (CASE <number.> WHEN <number=> THEN <T> ELSE <T> END)
          (CASE WHEN <condition> THEN <T> WHEN <condition> THEN <T> ELSE <T> END)
          (CASE <K.> WHEN <K=> THEN <T> WHEN <K=> THEN <T> END)
          """);

  static final Map<Kind, List<String>> BY_TYPE =
      Map.of(
          Kind.INT,
          lines(
              """
              (<int> <arithmetic> <int>)
              (<int.> <arithmetic> <int>)
              (<digits.> <arithmetic> <int>)
              (<int> % <divisor>)
              (- <int.>)
              (<bytes.> * <int>)
              (<digits.> % <divisor>)
              (<condition> ? <digits.> : <int>)
              (int)<number>
              (int)<digits.>
              (int)<bytes.>
              (int)<boolean.>
              (int)<biginteger.>
              (int)<bigdecimal.>
              (int)SUBSTRING(<chararray>, 0, 3)
              ABS(<int!>)
              ROUND(<float>)
              INDEXOF(<chararray>, <chararray=>)
              INDEXOF(<chararray>, <chararray=>, <position>)
              LAST_INDEX_OF(<chararray>, <chararray=>)
              Get<part>(<datetime>)
              <extreme>(<bag:int>)
              <extreme>(<bag:int>)
              """),
          Kind.LONG,
          lines(
              """
              (<long> <arithmetic> <long>)
              (<int> <arithmetic> <long>)
              (<long> <arithmetic> <digits.>)
              (<long> % <divisor>)
              (- <long.>)
              (<condition> ? <int> : <long>)
              (long)<biginteger.>
              (long)<boolean.>
              ROUND(<digits.>)
              ROUND(<long.>)
              (long)<number>
              (long)<digits.>
              (long)<chararray.>
              ABS(<long!>)
              ROUND(<double>)
              SIZE(<any.>)
              SIZE(<chararray>)
              COUNT(<bag>)
              COUNT(<bag>)
              COUNT(<bag:K>)
              COUNT_STAR(<rows>)
              SUM(<bag:int>)
              SUM(<bag:int>)
              SUM(<bag:long>)
              <extreme>(<bag:long>)
              <unit>Between(<datetime>, <datetime>)
              ToUnixTime(<datetime>)
              ToMilliSeconds(<datetime>)
              """),
          Kind.FLOAT,
          lines(
              """
              (<float> <arithmetic> <float=>)
              (<long> + <float>)
              (<float> - <digits.>)
              (float)<number>
              (<condition> ? <float> : <long>)
              (float)<bigdecimal.>
              (- <float.>)
              (float)<digits.>
              (float)<chararray.>
              ABS(<float!>)
              ROUND_TO(<float>, <position>)
              <extreme>(<bag:float>)
              """),
          Kind.DOUBLE,
          lines(
              """
              (<double> <arithmetic> <double=>)
              (<number> + <double>)
              (<double> / <int>)
              (<digits.> <arithmetic> <digits.>)
              (<digits.> - <double>)
              (double)<number>
              (<condition> ? <number> : <double>)
              (double)<biginteger.>
              (- <digits.>)
              (- <double.>)
              FLOOR(<digits.>)
              ROUND_TO(<double>, <position>, 4)
              (double)<digits.>
              (double)<bytes.>
              (double)<chararray.>
              (double)<bigdecimal.>
              ABS(<double!>)
              FLOOR(<number>)
              CEIL(<number>)
              ROUND_TO(<double>, <position>)
              <extreme>(<bag:double>)
              <extreme>(<bag:digits>)
              SUM(<bag:digits>)
              AVG(<bag:int>)
              AVG(<bag:digits>)
              """),
          Kind.BIGINTEGER,
          lines(
              """
              (<biginteger> <arithmetic> <biginteger>)
              (<biginteger> + <int>)
              (biginteger)<long>
              (biginteger)<double.>
              (<biginteger> % 3)
              (- <biginteger.>)
              ABS(<biginteger!>)
              SUM(<bag:biginteger>)
              <extreme>(<bag:biginteger>)
              """),
          Kind.BIGDECIMAL,
          lines(
              """
              (<bigdecimal> <arithmetic> <bigdecimal>)
              (<bigdecimal> * <int>)
              (bigdecimal)<int>
              (bigdecimal)<double.>
              (bigdecimal)<biginteger.>
              (<bigdecimal> + <float>)
              (- <bigdecimal.>)
              AVG(<bag:bigdecimal>)
              (bigdecimal)<digits.>
              SUM(<bag:bigdecimal>)
              """),
          Kind.BOOLEAN,
          lines(
              """
              (<condition> ? true : false)
              (boolean)<bytes.>
              (boolean)<chararray.>
              (boolean)<int.>
              (boolean)<double.>
              STARTSWITH(<chararray>, <chararray>)
              """),
          Kind.CHARARRAY,
          lines(
              """
              (chararray)<number>
              (chararray)<biginteger.>
              (chararray)<bigdecimal.>
              CONCAT(<bytes.>, <chararray>)
              (<condition> ? <bytes.> : <chararray>)
              SUBSTRING(<bytes.>, 0, <position>)
              SUBSTRING(<chararray>, <int!>, <int!>)
              SPRINTF('%.1f %s', <double>, <boolean>)
              (chararray)<digits.>
              (chararray)<bytes.>
              (chararray)<boolean.>
              CONCAT(<chararray>, <chararray>)
              CONCAT(<chararray>, <chararray=>, <chararray>)
              <respelling>(<chararray>)
              <respelling>(<chararray>)
              <respelling>(<bytes.>)
              SUBSTRING(<chararray>, <position>, <position>)
              REPLACE(<chararray>, <pattern>, <chararray=>)
              REGEX_EXTRACT(<chararray>, <pattern>, 1)
              SPRINTF('%s/%03d', <chararray>, <int>)
              ToString(<datetime>)
              ToString(<datetime>, 'yyyy/MM/dd HH:mm')
              <extreme>(<bag:chararray>)
              <extreme>(<bag:chararray>)
              BagToString(<list:K>, '+')
              """),
          Kind.DATETIME,
          lines(
              """
              AddDuration(<datetime>, <duration>)
              SubtractDuration(<datetime>, <duration>)
              ToDate((long)<int!> * 3600000L)
              <extreme>(<bag:datetime>)
              """),
          Kind.OPAQUE,
          lines(
              """
              <curve>(<number>)
              <curve>(<digits.>)
              (<double> / <number>)
              SUM(<bag:double>)
              SUM(<bag:float>)
              AVG(<bag:double>)
              AVG(<bag:float>)
              TOMAP(<chararray=>, <K>)
              TOMAP(<chararray!>, <number>, <chararray=>, <number.>)
              CONCAT(<bytes.>, <digits.>)
              TOKENIZE(<chararray>, 'a-')
              (<condition> ? <bag:K> : null)
              AVG(<bag:long>)
              KEYSET(<map>)
              VALUELIST(<map>)
              VALUESET(<map>)
              STRSPLIT(<chararray>, '[ -]')
              STRSPLITTOBAG(<chararray>, '[ -]', 2)
              REGEX_EXTRACT_ALL(<chararray>, <pattern>)
              DIFF(<bag:K>, <bag:K>)
              SUBTRACT(<bag:K>, <bag:K>)
              BagToTuple(<list:K>)
              TOP(2, 0, <bag:K>)
              Distinct(<bag:K>)
              INVERSEMAP(<map>)
              REGEX_SEARCH(<chararray>, <pattern>)
              """));

  /** Holes that take one of a few words. */
  static final Map<String, String> WORDS =
      Map.ofEntries(
          Map.entry("compare", "== != < <= > >="),
          Map.entry("equal", "== !="),
          Map.entry("arithmetic", "+ - * /"),
          Map.entry("divisor", "2 3 -2"),
          Map.entry("position", "0 1 2 5"),
          Map.entry("extreme", "MIN MAX"),
          Map.entry("pattern", "'(a).*' '(.)' '.*(b)' '([a-z]+)' '(\\\\d)\\\\.?5?' '(P|é).*'"),
          Map.entry("respelling", "UPPER LOWER UCFIRST LCFIRST TRIM LTRIM RTRIM"),
          Map.entry("curve", "SQRT CBRT LOG LOG10 EXP SIN COS TAN ASIN ACOS ATAN SINH COSH TANH"),
          Map.entry("part", "Year Month Day Hour Minute Second MilliSecond Week WeekYear"),
          Map.entry("unit", "Years Months Weeks Days Hours Minutes Seconds MilliSeconds"),
          Map.entry("duration", "'P1M' 'P1Y' 'PT36H' 'P2W' 'P-1D'"));

  static final Map<Kind, String> CONSTANTS =
      Map.of(
          Kind.INT, "0 1 1 2 2 3 -1 100000",
          Kind.LONG, "0L 1L 2L -3L 5000000000L",
          Kind.FLOAT, "1.0f 2.5f 0.1f",
          Kind.DOUBLE, "1.0 2.5 0.1 3.0",
          Kind.BIGINTEGER, "2BI 0BI 99999999999999999999BI",
          Kind.BIGDECIMAL, "1.5BD 3BD 0.25BD",
          Kind.BOOLEAN, "true false",
          Kind.CHARARRAY, "'a' 'b' 'ab' 'Pig' '2' 'é' ''",
          Kind.DATETIME, "ToDate('2020-02-29T00:00:00Z') ToDate('2021-06-01T08:00:00Z')");

  private static List<String> lines(String text) {
    return text.lines().toList();
  }
}
