package dev.duroc.translate.sql.scalar;

import static dev.duroc.builtin.form.Dialect.BIGQUERY;
import static dev.duroc.builtin.form.Dialect.DUCKDB;
import static dev.duroc.builtin.form.Dialect.DUROC;
import static dev.duroc.builtin.form.Dialect.HIVE;
import static dev.duroc.builtin.form.Dialect.MYSQL;
import static dev.duroc.builtin.form.Dialect.POSTGRESQL;
import static dev.duroc.builtin.form.Dialect.SNOWFLAKE;
import static dev.duroc.builtin.form.Dialect.SPARK;
import static dev.duroc.builtin.form.Dialect.TRINO;

import com.google.common.base.CharMatcher;
import dev.duroc.builtin.form.Forms;
import dev.duroc.builtin.form.SqlForm;
import dev.duroc.builtin.type.Kind;
import dev.duroc.translate.sql.query.Expr;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions that search and cut text by a regular expression. */
public record Patterns(Phrasing sql) {
  /** {@code (text, pattern, group)}, and null if nothing matches. */
  private static final SqlForm EXTRACT =
      SqlForm.of("REGEXP_SUBSTR($0, $1, 1, 1, '', $2)")
          .in("CASE WHEN REGEXP_MATCHES($0, $1) THEN REGEXP_EXTRACT($0, $1, $2) END", DUCKDB)
          .in("CASE WHEN $0 RLIKE $1 THEN REGEXP_EXTRACT($0, $1, $2) END", SPARK, HIVE)
          .in("REGEXP_EXTRACT($0, $1)", BIGQUERY)
          .in("REGEXP_SUBSTR($0, $1, 1, 1, 'ce', $2)", SNOWFLAKE)
          .in("REGEXP_EXTRACT($0, $1, $2)", TRINO)
          .in("REGEXP_REPLACE(REGEXP_SUBSTR($0, $1), $1, CONCAT('$', $2), 1, 1)", MYSQL);

  /** {@code (text, pattern)}: an array of all the pieces. The last three cut at a stand-in. */
  private static final SqlForm SPLIT =
      SqlForm.of("REGEXP_SPLIT_TO_ARRAY($0, $1)")
          .in("SPLIT($0, $1)", SPARK, HIVE)
          .in("REGEXP_SPLIT($0, $1)", TRINO)
          .in("SPLIT(REGEXP_REPLACE($0, $1, CHR(31)), CHR(31))", BIGQUERY, SNOWFLAKE)
          .in(
              "CONCAT('[', REPLACE(JSON_QUOTE(REGEXP_REPLACE($0, $1, CHAR(31 USING utf8mb4))), '\\\\u001f', '\",\"'), ']')",
              MYSQL);

  /** What parts tokens where TOKENIZE is given no delimiters. */
  public static final Expr USUAL_DELIMITERS = Expr.text(" \",()*");

  Expr matches(Expr text, Expr pattern) {
    if (!(pattern instanceof Expr.Literal)) {
      return sql.isIn(SNOWFLAKE)
          ? Expr.test("REGEXP_LIKE($0, $1)", text, pattern)
          : sql.apply(
              Kind.BOOLEAN,
              Forms.FINDS,
              text,
              sql.concat(List.of(Expr.text("^(?:"), pattern, Expr.text(")$"))));
    }
    Regex regex = regex(pattern);
    return regex
        .like()
        .<Expr>map(like -> Expr.test("$0 LIKE $1", text, Expr.text(like)))
        .orElseGet(
            () ->
                sql.isIn(SNOWFLAKE)
                    ? Expr.test("REGEXP_LIKE($0, $1)", text, regex.in(SNOWFLAKE, false))
                    : finds(text, pattern, true));
  }

  /** Whether a pattern matches a whole text, or else any part of it. */
  public Expr finds(Expr text, Expr pattern, boolean whole) {
    Regex regex = whole ? regex(pattern).whole() : regex(pattern);
    return sql.apply(Kind.BOOLEAN, Forms.FINDS, text, regex.in(sql.dialect(), false));
  }

  Expr replace(Expr text, Expr pattern, Expr replacement) {
    Regex regex = regex(pattern);
    String with = (String) Phrasing.constant(replacement, "a replacement");
    Optional<String> plain = regex.plainText();
    if (plain.isPresent() && CharMatcher.anyOf("$\\").matchesNoneOf(with)) {
      return Expr.of(
          Kind.CHARARRAY, "REPLACE($0, $1, $2)", text, Expr.text(plain.get()), replacement);
    }
    String spelled =
        sql.isIn(SPARK, HIVE, TRINO, MYSQL)
            ? with
            : Pattern.compile("(?s)\\$\\d|\\\\.")
                .matcher(with)
                .replaceAll(mark -> Matcher.quoteReplacement(reference(mark.group())));
    return sql.apply(
        Kind.CHARARRAY, Forms.REPLACE_ALL, text, regex.in(sql.dialect(), true), Expr.text(spelled));
  }

  /** Java's {@code $1} or escaped character, where a backslash marks a group. */
  private String reference(String mark) {
    if (mark.equals("$0") && sql.isIn(DUROC, POSTGRESQL)) {
      return "\\&";
    }
    return mark.startsWith("$") || mark.equals("\\\\") ? "\\" + mark.charAt(1) : mark.substring(1);
  }

  public int groups(Expr pattern) {
    return regex(pattern).groups();
  }

  /** A group of the first match, or of the match of the whole text. */
  public Expr extract(Expr text, Expr pattern, int group, boolean whole) {
    Regex regex = whole ? regex(pattern).whole() : regex(pattern);
    if (group < 0 || group > regex.groups()) {
      return Expr.nullOf(Kind.CHARARRAY);
    }
    Regex spelled = sql.isIn(BIGQUERY) ? regex.capturing(group) : regex;
    return sql.apply(
        Kind.CHARARRAY, EXTRACT, text, spelled.in(sql.dialect(), true), Expr.number(group));
  }

  /** An array of the tokens of a text, among which are empty ones that Pig leaves out. */
  public Expr tokens(Expr text, Expr delimiters) {
    Regex any = Regex.anyOf((String) Phrasing.constant(delimiters, "a list of delimiters"));
    return sql.apply(Kind.BAG, SPLIT, text, any.in(sql.dialect(), true));
  }

  /** The array that STRSPLIT makes of its arguments, unless they set a most number of pieces. */
  public Expr pieces(List<Expr> arguments) {
    if (limit(arguments) > 0) {
      throw Refusal.of("a split into at most " + limit(arguments) + " pieces").toException();
    }
    return split(arguments);
  }

  /** One of the pieces that STRSPLIT makes of its arguments, from 0. */
  public Expr piece(List<Expr> arguments, int position) {
    int limit = limit(arguments);
    if (limit > 0 && position >= limit) {
      return Expr.nullOf(Kind.CHARARRAY);
    } else if (position == limit - 1) {
      String mark =
          delimiter(arguments)
              .plainText()
              .filter(text -> text.length() == 1)
              .orElseThrow(() -> Refusal.of("the rest of a split at a pattern").toException());
      String one = Regex.anyOf(mark).source();
      return extract(
          arguments.get(0),
          Expr.text("^([^" + one.substring(1) + "*" + one + "){" + position + "}(.*)"),
          2,
          false);
    }
    SqlForm element =
        SqlForm.of("($0)[" + (position + 1) + "]")
            .in("TRY_ELEMENT_AT($0, " + (position + 1) + ")", SPARK)
            .in("ELEMENT_AT($0, " + (position + 1) + ")", TRINO)
            .in("$0[" + position + "]", HIVE)
            .in("$0[SAFE_OFFSET(" + position + ")]", BIGQUERY)
            .in("CAST($0[" + position + "] AS VARCHAR)", SNOWFLAKE)
            .in("JSON_UNQUOTE(JSON_EXTRACT($0, '$[" + position + "]'))", MYSQL);
    return sql.apply(Kind.CHARARRAY, element, split(arguments));
  }

  private Expr split(List<Expr> arguments) {
    Regex delimiter = delimiter(arguments);
    Expr text = arguments.get(0);
    if (limit(arguments) == 0) {
      sql.note("STRSPLIT drops the empty pieces at the end.");
      Expr trailing = new Regex("(" + delimiter.source() + ")+$").in(sql.dialect(), true);
      text = sql.apply(Kind.CHARARRAY, Forms.REPLACE_ALL, text, trailing, Expr.text(""));
    }
    return sql.apply(Kind.BAG, SPLIT, text, delimiter.in(sql.dialect(), true));
  }

  private static Regex delimiter(List<Expr> arguments) {
    return arguments.size() > 1 ? regex(arguments.get(1)) : new Regex("\\s");
  }

  private static int limit(List<Expr> arguments) {
    return arguments.size() > 2
        ? (Integer) Phrasing.constant(arguments.get(2), "a number of pieces")
        : 0;
  }

  private static Regex regex(Expr pattern) {
    return new Regex((String) Phrasing.constant(pattern, "a regular expression"));
  }
}
