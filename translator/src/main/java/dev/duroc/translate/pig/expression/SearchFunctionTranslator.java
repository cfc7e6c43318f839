package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.compare;
import static dev.duroc.translate.pig.expression.PigCalls.concat;
import static dev.duroc.translate.pig.expression.PigCalls.extract;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.matches;
import static dev.duroc.translate.pig.expression.PigCalls.replace;
import static dev.duroc.translate.pig.expression.PigCalls.size;
import static dev.duroc.translate.pig.expression.PigCalls.substring;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.unlessNull;

import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;

/** Translates the functions that find, count or extract the parts of a string. */
final class SearchFunctionTranslator {
  private SearchFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    return Optional.ofNullable(
        switch (call.getOperator().getName()) {
          case "LOCATE" ->
              locate(
                  expressions.operand(call, 0),
                  expressions.operand(call, 1),
                  expressions.operand(call, 2));
          case "FIND_IN_SET" ->
              findInSet(expressions.operand(call, 0), expressions.operand(call, 1));
          case "SPLIT_PART" -> splitPart(call, expressions);
          case "SUBSTRING_INDEX" -> substringIndex(call, expressions);
          case "SUBSTRING" ->
              call.operandCount() == 2
                  ? match(expressions.operand(call, 0), JavaPattern.of(call, 1, ""), 1, 1, 1)
                  : null;
          case "REGEXP_EXTRACT" -> hiveExtract(call, expressions);
          case "REGEXP_SUBSTR" ->
              match(
                  expressions.operand(call, 0),
                  JavaPattern.of(call, 1, flags(call, 4)),
                  number(call, 2, 1),
                  number(call, 3, 1),
                  number(call, 5, 0));
          case "REGEXP_COUNT" -> number(call, 2, 1) == 1 ? count(call, expressions) : null;
          case "REGEXP_INSTR" ->
              number(call, 4, 0) == 0 && number(call, 6, 0) == 0
                  ? position(call, expressions)
                  : null;
          default -> null;
        });
  }

  private static PigExpression locate(PigExpression part, PigExpression text, PigExpression start) {
    PigExpression offset = NumericCoercion.plus(start, -1).cast(PigType.INT);
    PigExpression found =
        NumericCoercion.plus(PigExpression.call("INDEXOF", PigType.INT, text, part, offset), 1);
    if (offset.constant() instanceof Integer known
        && known >= 0
        && part.constant() instanceof String sought
        && !sought.isEmpty()) {
      return found;
    }
    PigExpression inside =
        compare(offset, Expression.Op.GREATER_OR_EQUAL, 0)
            .and(offset.compare(Expression.Op.LESS_OR_EQUAL, size(text)));
    return unlessNull(choose(inside, found, integer(0)), part, text, start);
  }

  /** The position is the number of commas up to the one before the text. */
  private static PigExpression findInSet(PigExpression sought, PigExpression list) {
    PigExpression comma = text(",");
    PigExpression enclosed = concat(comma, list, comma);
    PigExpression end =
        NumericCoercion.plus(
            PigExpression.call("INDEXOF", PigType.INT, enclosed, concat(comma, sought, comma)), 1);
    PigExpression hasComma =
        sought.constant() instanceof String known
            ? PigExpression.literal(known.contains(","))
            : matches(sought, "(?s).*,.*");
    PigExpression never = hasComma.or(list.notNull().compare(Expression.Op.EQUAL, text("")));
    return unlessNull(
        choose(never, integer(0), size(replace(substring(enclosed, integer(0), end), "[^,]", ""))),
        sought,
        list);
  }

  private static PigExpression splitPart(RexCall call, RexTranslator expressions) {
    String delimiter = delimiter(call);
    PigExpression text = expressions.operand(call, 0);
    PigExpression number = expressions.operand(call, 2);
    if (number.constant() instanceof Integer known && known < 0) {
      String part = "(?:(?!" + delimiter + ").)*+";
      String after = known == -1 ? "" : "(?:" + delimiter + part + "){" + (-known - 1) + "}";
      requireNoOverlap(call);
      return replace(
          text, "(?s)^(?:(?:.*" + delimiter + ")?(" + part + ")" + after + "\\z|.*)", "$1");
    }
    return part(text, delimiter, number, "(?:(?>.*?" + delimiter + ")|.*+)", /* mayLack= */ false);
  }

  /**
   * The part of a text that has a number, counted from 1. {@code skip} matches one earlier part
   * with its delimiter.
   */
  static PigExpression part(
      PigExpression text, String delimiter, PigExpression number, String skip, boolean mayLack) {
    String rest = "(.*?)(?:" + delimiter + "|\\z)";
    PigExpression regex;
    if (number.constant() instanceof Integer known && known > 0) {
      regex = text("(?s)^" + (known == 1 ? "" : skip + "{" + (known - 1) + "}") + rest);
    } else if (number.constant() != null) {
      throw RexTranslator.unsupported("the part number " + number.constant()).toException();
    } else {
      regex =
          concat(
              text("(?s)^" + skip + "{"),
              NumericCoercion.plus(number, -1).cast(PigType.CHARARRAY),
              text("}" + rest));
    }
    PigExpression part =
        PigExpression.call("REGEX_EXTRACT", PigType.CHARARRAY, text, regex, integer(1));
    return mayLack
        ? PigExpression.of(part.expression(), part.type(), true)
        : number.nullable() ? unlessNull(part, text, number) : part;
  }

  private static PigExpression substringIndex(RexCall call, RexTranslator expressions) {
    String delimiter = delimiter(call);
    int count = RexTranslator.constant(call, 2, Number.class).intValue();
    PigExpression text = expressions.operand(call, 0);
    String others =
        Math.abs(count) == 1 ? "" : "(?>.*?" + delimiter + "){" + (Math.abs(count) - 1) + "}";
    if (count < 0) {
      requireNoOverlap(call);
      return replace(
          text, "(?s)^.*" + delimiter + (others.isEmpty() ? "" : "(?=" + others + ")"), "");
    }
    return count == 0
        ? substring(text, integer(0), integer(0))
        : others.isEmpty()
            ? replace(text, "(?s)" + delimiter + ".*", "")
            : replace(text, "(?s)^(" + others + ".*?)" + delimiter + ".*", "$1");
  }

  private static String delimiter(RexCall call) {
    String delimiter = RexTranslator.constant(call, 1, String.class);
    if (delimiter.isEmpty()) {
      throw RexTranslator.unsupported("an empty delimiter").toException();
    }
    return RegexFunctionTranslator.escape(delimiter);
  }

  /** A delimiter such as {@code ::} divides {@code a:::b} in another way from the end. */
  private static void requireNoOverlap(RexCall call) {
    String delimiter = RexTranslator.constant(call, 1, String.class);
    if (IntStream.range(1, delimiter.length())
        .anyMatch(i -> delimiter.startsWith(delimiter.substring(i)))) {
      throw RexTranslator.unsupported(
              "counting from the end at a delimiter that can overlap itself")
          .toException();
    }
  }

  private static PigExpression hiveExtract(RexCall call, RexTranslator expressions) {
    PigExpression text = expressions.operand(call, 0);
    PigExpression group = extract(text, JavaPattern.of(call, 1, "j").regex(), number(call, 2, 1));
    expressions.annotations().note("With no match, REGEXP_EXTRACT gives '' and Pig gives NULL.");
    return unlessNull(ConditionalTranslator.coalesce(group, text("")), text);
  }

  private static PigExpression match(
      PigExpression text, JavaPattern pattern, int start, int nth, int group) {
    int wanted = Math.min(group, pattern.groups());
    if (group > Math.max(1, pattern.groups())) {
      return PigExpression.nullOf(PigType.CHARARRAY);
    } else if (wanted > 0) {
      pattern.requireSameGroups();
    }
    return start == 1 && nth == 1
        ? extract(text, pattern.regex(), wanted)
        : extract(text, pattern.after(start, nth), pattern.groupAfter(nth) + wanted);
  }

  private static PigExpression position(RexCall call, RexTranslator expressions) {
    PigExpression text = expressions.operand(call, 0);
    String regex =
        JavaPattern.of(call, 1, flags(call, 5)).after(number(call, 2, 1), number(call, 3, 1));
    return positionAfter(text, regex);
  }

  /**
   * The position after a regular expression's first group, counted from 1, or 0 if it has no match.
   */
  static PigExpression positionAfter(PigExpression text, String regex) {
    PigExpression position = NumericCoercion.plus(size(extract(text, regex, 1)), 1);
    return unlessNull(choose(position.isNull(), integer(0), position), text);
  }

  private static PigExpression count(RexCall call, RexTranslator expressions) {
    JavaPattern pattern = JavaPattern.of(call, 1, flags(call, 3));
    pattern.requireNonEmpty();
    expressions
        .annotations()
        .note("There is one match fewer than there are parts between matches.");
    PigExpression parts =
        PigExpression.call(
            "STRSPLIT",
            PigType.TUPLE,
            expressions.operand(call, 0),
            text(pattern.regex()),
            integer(-1));
    return NumericCoercion.plus(size(parts), -1);
  }

  static int number(RexCall call, int index, int otherwise) {
    return index < call.operandCount()
        ? RexTranslator.constant(call, index, Number.class).intValue()
        : otherwise;
  }

  static String flags(RexCall call, int index) {
    return index < call.operandCount() ? RexTranslator.constant(call, index, String.class) : "";
  }
}
