package dev.duroc.translate.pig.expression;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.text.LikePattern;
import dev.duroc.sql.function.text.Regexes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;

/** LIKE, and the functions of text for which Pig needs a regular expression. */
final class PatternTerms {
  private static final Pattern PUNCTUATION = Pattern.compile("[\\\\.\\[\\]{}()*+?^$|]");

  private PatternTerms() {}

  static Optional<Term> translate(RexCall call, Terms terms) {
    String name = call.getOperator().getName();
    return Optional.ofNullable(
        switch (name) {
          case "LIKE", "ILIKE" -> like(call, terms);
          case "REGEXP_LIKE" -> contains(call, terms);
          case "REPLACE" -> replace(call, terms);
          case "BTRIM", "LTRIM", "RTRIM" ->
              trim(!name.equals("RTRIM"), !name.equals("LTRIM"), call, terms);
          case "REGEXP_REPLACE" -> replaceMatches(call, terms);
          case "SPLIT_PART" -> splitPart(call, terms);
          default -> null;
        });
  }

  static Term replace(Term text, String regex, String replacement) {
    return Term.call(
        "REPLACE",
        CHARARRAY,
        text,
        Term.literal(regex),
        Term.literal(Matcher.quoteReplacement(replacement)));
  }

  private static Term like(RexCall call, Terms terms) {
    LikePattern pattern =
        LikePattern.parse(
            Terms.constant(call, 1, String.class), Terms.constant(call, 2, String.class));
    String regex =
        pattern.parts().stream()
            .map(part -> escape(part).replace(LikePattern.ANY_CHARACTER, '.'))
            .collect(joining(".*"));
    terms
        .remarks()
        .note(
            "MATCHES takes a regular expression: % is .* and _ is . (and (?s) lets . match a line break).");
    String flags = call.getOperator().getName().equals("ILIKE") ? "(?siu)" : "(?s)";
    return terms.operand(call, 0).compare(Expression.Op.MATCHES, Term.literal(flags + regex));
  }

  private static Term contains(RexCall call, Terms terms) {
    boolean anyCase =
        call.operandCount() > 2 && Terms.constant(call, 2, String.class).contains("i");
    String regex = Regexes.toJava(Terms.constant(call, 1, String.class));
    terms.remarks().note("MATCHES must cover the whole text, hence .* at both ends.");
    return terms
        .operand(call, 0)
        .compare(
            Expression.Op.MATCHES,
            Term.literal((anyCase ? "(?siu)" : "(?s)") + ".*(?:" + regex + ").*"));
  }

  private static Term replace(RexCall call, Terms terms) {
    String sought = Terms.constant(call, 1, String.class);
    Term text = terms.operand(call, 0);
    return sought.isEmpty()
        ? text
        : replace(text, escape(sought), Terms.constant(call, 2, String.class));
  }

  private static Term replaceMatches(RexCall call, Terms terms) {
    String flags = call.operandCount() > 3 ? Terms.constant(call, 3, String.class) : "";
    String replacement = Terms.constant(call, 2, String.class);
    if (!flags.matches("i?gi?") || replacement.contains("\\")) {
      throw Terms.refusal("REGEXP_REPLACE without 'g', or with a backslash in its replacement,")
          .toException();
    }
    String regex =
        (flags.contains("i") ? "(?siu)" : "(?s)")
            + Regexes.toJava(Terms.constant(call, 1, String.class));
    return replace(terms.operand(call, 0), regex, replacement);
  }

  private static Term trim(boolean start, boolean end, RexCall call, Terms terms) {
    Term text = terms.operand(call, 0);
    String characters = call.operandCount() == 1 ? " " : Terms.constant(call, 1, String.class);
    if (characters.equals(" ")) {
      if (start && end) {
        terms
            .remarks()
            .note(
                "Pig's TRIM would also remove tabs and line breaks, and SQL's removes only spaces.");
      }
      Term trimmed = start ? Term.call("LTRIM", CHARARRAY, text) : text;
      return end ? Term.call("RTRIM", CHARARRAY, trimmed) : trimmed;
    }
    String run = "[" + escape(characters).replaceAll("[-&]", "\\\\$0") + "]+";
    String regex =
        Joiner.on('|').skipNulls().join(start ? "^" + run : null, end ? run + "\\z" : null);
    return characters.isEmpty() ? text : replace(text, regex, "");
  }

  private static Term splitPart(RexCall call, Terms terms) {
    String delimiter = escape(Terms.constant(call, 1, String.class));
    int number = Terms.constant(call, 2, Integer.class);
    if (number < 1 || delimiter.isEmpty()) {
      throw Terms.refusal("SPLIT_PART from the end, or with no delimiter,").toException();
    }
    String before = number == 1 ? "" : "(?:(?>.*?" + delimiter + ")|.*+){" + (number - 1) + "}";
    String regex = "(?s)^" + before + "(.*?)(?:" + delimiter + "|\\z)";
    return Term.call(
        "REGEX_EXTRACT", CHARARRAY, terms.operand(call, 0), Term.literal(regex), Term.literal(1));
  }

  static String escape(String text) {
    return PUNCTUATION.matcher(text).replaceAll("\\\\$0");
  }
}
