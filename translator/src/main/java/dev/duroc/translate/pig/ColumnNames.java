package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.RexTrees;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Suggests names for the expressions that a query leaves unnamed. */
final class ColumnNames {
  private static final ImmutableMap<String, String> OPERATOR_WORDS =
      ImmutableMap.of(
          "+", "plus", "-", "minus", "*", "times", "/", "per", "||", "and", "CONCAT", "and");

  /** Functions whose result stands for their first argument. */
  private static final Pattern SAME_THING =
      Pattern.compile(
          "COALESCE|NULLIF|ROUND|TRUNC|FLOOR|CEIL|TRIM_SCALE|(REGEXP_)?REPLACE|[BLR]TRIM|\\$(?!OCCURRENCE).*");

  private ColumnNames() {}

  /** A name for an expression, such as {@code price_times_stock}. */
  static String of(RexNode expression, PigRelation input) {
    if (expression instanceof RexInputRef column) {
      return input.column(column.getIndex()).name();
    }
    if (!(expression instanceof RexCall call) || SqlCasts.constant(expression) != null) {
      return SqlTypeUtil.isCharacter(expression.getType()) ? "label" : "constant";
    }
    String operator = call.getOperator().getName();
    List<RexNode> varying = call.getOperands().stream().filter(ColumnNames::varies).toList();
    if (varying.isEmpty() && operator.equals("TRIM_SCALE")) {
      return of(call.getOperands().get(0), input);
    } else if (varying.isEmpty() && operator.matches("DATE_TRUNC|(CURRENT_|LOCAL)TIMESTAMP|NOW")) {
      return "now";
    } else if (varying.isEmpty() && operator.matches("TO_CHAR|DATE_FORMAT")) {
      return "formatted";
    } else if (varying.isEmpty() && operator.equals("EXTRACT")) {
      return Nouns.words(String.valueOf(SqlCasts.constant(call.getOperands().get(0))));
    } else if (varying.isEmpty()) {
      return operator.matches("\\w+") && !call.isA(SqlKind.CAST)
          ? Nouns.words(operator) + "_value"
          : "answer";
    } else if (call.isA(SqlKind.CAST) || SAME_THING.matcher(operator).matches()) {
      return of(varying.get(0), input);
    } else if (call.isA(SqlKind.CASE)) {
      return ofCase(call, input);
    }
    String first = firstColumn(call, input);
    if (OPERATOR_WORDS.containsKey(operator)) {
      List<String> operands =
          varying.stream().map(operand -> firstColumn(operand, input)).distinct().toList();
      if (operator.equals("*")
          && operands.stream().anyMatch(name -> name.matches(".*(price|cost|fee)"))
          && operands.stream()
              .anyMatch(
                  name -> name.matches(".*(quantity|qty|slots|units|count|hours|nights|days).*"))
          && varying.stream()
              .allMatch(operand -> RelOptUtil.InputFinder.bits(operand).cardinality() == 1)) {
        return "amount";
      }
      return operands.equals(List.of("first_name", "last_name"))
          ? "full_name"
          : operands.size() > 1
              ? operands.get(0) + "_" + OPERATOR_WORDS.get(operator) + "_" + operands.get(1)
              : SqlTypeUtil.isCharacter(call.getType())
                  ? first + "_text"
                  : varying.size() > 1 && operator.equals("-")
                      ? first + "_difference"
                      : !Nouns.words(of(varying.get(0), input)).equals(first)
                          ? of(varying.get(0), input)
                          : "adjusted_" + first;
    } else if (SqlCasts.constant(call.getOperands().get(0)) instanceof String unit
        && operator.matches("EXTRACT|DATE_.*|TIMESTAMPDIFF")) {
      return operator.endsWith("DIFF")
          ? Nouns.words(unit) + "s_between"
          : first + "_" + Nouns.words(unit);
    } else if (SqlTypeUtil.isBoolean(call.getType())) {
      return isWord(call).orElse(first + "_matches");
    }
    return switch (operator) {
      case "YEAR", "MONTH", "DAY" -> first + "_" + Nouns.words(operator);
      case "LENGTH", "OCTET_LENGTH" -> first + "_length";
      case "SUBSTRING", "SPLIT_PART" -> first + "_part";
      case "LEFT" -> isOne(call.getOperands().get(1)) ? "first_letter" : first + "_start";
      case "RIGHT" -> isOne(call.getOperands().get(1)) ? "last_letter" : first + "_end";
      case "&" -> first + "_bits";
      case "ROW" -> first + "_pair";
      case "DATEDIFF" -> "days_between";
      case "STRPOS", "LOCATE", "$OCCURRENCE" -> "position_in_" + first;
      case "LPAD", "RPAD" -> "padded_" + first;
      case "TO_CHAR", "DATE_FORMAT" -> first + "_text";
      default -> Nouns.words(operator) + "_" + first;
    };
  }

  /** A name for an aggregate of a column, such as {@code total_price}. */
  static String ofAggregate(String function, boolean distinct, String argument) {
    String column = (distinct ? "distinct_" : "") + Nouns.words(argument);
    return switch (function) {
      case "COUNT" -> column.replaceFirst("(?<=..)_id$", "") + "_count";
      case "SUM" ->
          column.startsWith("is_")
              ? column.substring("is_".length()) + "_count"
              : column.startsWith("total") ? "sum_" + column : "total_" + column;
      case "ANY_VALUE" -> argument;
      default -> function.toLowerCase(Locale.ROOT) + "_" + column;
    };
  }

  /**
   * A name for what one row gives to an aggregate that the query has named, unless that name suits
   * only the aggregate.
   */
  static Optional<String> ofArgument(String aggregate, SqlKind function) {
    String name =
        Nouns.words(aggregate).replaceFirst("^(total|sum|avg|average|min|max)_(?=[a-z])", "");
    return Optional.of(name)
        .filter(
            unused ->
                (function != SqlKind.MIN && function != SqlKind.MAX)
                    || !name.equals(Nouns.words(aggregate)));
  }

  /** A CASE is named after the values that it chooses from or, if those are constants, tests. */
  private static String ofCase(RexCall call, PigRelation input) {
    for (int i = 0; i < call.operandCount(); i++) {
      if (!RexUtil.isCasePredicate(call, i) && varies(call.getOperands().get(i))) {
        Optional<String> test =
            call.operandCount() == 3 && i == 1
                ? isWord(call.getOperands().get(0))
                : Optional.empty();
        String value = of(call.getOperands().get(i), input);
        if (call.operandCount() == 3 && i == 1 && varies(call.getOperands().get(2))) {
          String other = of(call.getOperands().get(2), input);
          return value.contains(other) || other.contains(value)
              ? value
              : NameSuggester.shortest(value + "_or_" + other, "chosen_value");
        }
        return test.filter(unused -> !varies(call.getOperands().get(2)))
            .map(word -> value + word.substring("is".length()))
            .orElse(value);
      }
    }
    Optional<String> flag =
        call.operandCount() == 3 && !SqlTypeUtil.isCharacter(call.getType())
            ? isWord(call.getOperands().get(0))
            : Optional.empty();
    return flag.orElse(
        firstColumn(call, input)
            + (SqlTypeUtil.isCharacter(call.getType())
                ? "_category"
                : call.operandCount() == 3 ? "_flag" : "_score"));
  }

  /**
   * A name such as {@code is_click} or {@code is_2005}, for a comparison with a word or a number.
   */
  private static Optional<String> isWord(RexNode test) {
    Object constant =
        EquiJoinCondition.withoutIsTrue(test) instanceof RexCall call
                && call.isA(EnumSet.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))
            ? SqlCasts.constant(call.getOperands().get(1))
            : null;
    return Optional.ofNullable(constant)
        .map(Object::toString)
        .filter(word -> word.matches("\\w[\\w ]{1,15}"))
        .map(word -> Nouns.words("is_" + word));
  }

  private static boolean isOne(RexNode count) {
    return SqlCasts.constant(count) instanceof Number number && number.doubleValue() == 1;
  }

  private static boolean varies(RexNode expression) {
    return !RelOptUtil.InputFinder.bits(expression).isEmpty();
  }

  private static String firstColumn(RexNode expression, PigRelation input) {
    return Nouns.words(
        of(RexTrees.find(List.of(expression), RexInputRef.class::isInstance).get(0), input));
  }
}
