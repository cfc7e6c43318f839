package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableMap;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Suggests names for relations and expressions that the query leaves unnamed, based on the names
 * that it does use.
 */
final class NameSuggester {
  private static final ImmutableMap<String, String> OPERATOR_WORDS =
      ImmutableMap.of("+", "plus", "-", "minus", "*", "times", "/", "per", "||", "and");

  private NameSuggester() {}

  /** A name for the rows that satisfy some predicates, such as {@code shipped_orders}. */
  static String filtered(List<RexNode> conjuncts, PigRelation input, Predicate<String> isFree) {
    String rows = input.pending().grouped() ? "groups" : PigNameAllocator.plural(input.subject());
    Stream<String> byColumn =
        RelOptUtil.InputFinder.bits(conjuncts, null).asList().stream()
            .map(index -> rows + "_with_matching_" + input.column(index).name());
    String best = filtered(conjuncts, input, rows);
    return Stream.concat(Stream.of(best), byColumn).filter(isFree).findFirst().orElse(best);
  }

  private static String filtered(List<RexNode> conjuncts, PigRelation input, String rows) {
    RexNode predicate =
        conjuncts.size() == 1 ? EquiJoinCondition.withoutIsTrue(conjuncts.get(0)) : null;
    if (predicate instanceof RexInputRef flag) {
      return input.column(flag.getIndex()).name() + "_" + rows;
    }
    if (!(predicate instanceof RexCall call)
        || call.operandCount() == 0
        || PlanProperties.column(call.getOperands().get(0)).isEmpty()) {
      return "matching_" + rows;
    }
    String column = expression(call.getOperands().get(0), input).replaceFirst("_id$", "");
    RexNode other = Util.last(call.getOperands());
    Object constant = SqlCasts.constant(other);
    boolean above = call.isA(EnumSet.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL));
    if (call.isA(SqlKind.IS_NULL) || call.isA(SqlKind.IS_NOT_NULL)) {
      return rows + (call.isA(SqlKind.IS_NULL) ? "_without_" : "_with_") + column;
    } else if (call.isA(SqlKind.EQUALS)
        && constant instanceof String text
        && text.matches("[A-Za-z][\\w ]{2,15}")) {
      return text + "_" + rows;
    } else if (call.isA(SqlKind.EQUALS)
        && constant != null
        && !SqlTypeUtil.isDatetime(other.getType())
        && constant.toString().matches("[\\w][\\w-]{0,7}")) {
      return rows + "_of_" + column + "_" + constant;
    } else if (above || call.isA(EnumSet.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL))) {
      Optional<String> limit =
          PlanProperties.column(other)
              .map(index -> input.column(index).name())
              .filter(name -> name.matches("(avg|min|max)_.*"));
      if (limit.isPresent() || SqlTypeUtil.isDatetime(other.getType())) {
        return limit
            .map(name -> (above ? "above_" : "below_") + name)
            .orElse((above ? "later_" : "earlier_") + rows);
      }
    }
    return "matching_" + rows;
  }

  /** A name for some columns of a relation, such as {@code student_names}. */
  static String selected(PigRelation rows) {
    String first =
        rows.columns().size() == 1
            ? rows.column(rows.columns().firstKey()).name()
            : PigRelation.ROW;
    String noun = PigNameAllocator.plural(first);
    return rows.subject().equals(PigRelation.ROW) || noun.startsWith(rows.subject())
        ? "selected_" + noun
        : rows.subject() + "_" + noun;
  }

  /** Whether a SQL alias is descriptive, unlike {@code t} or {@code e2}. */
  static boolean isDescriptive(String alias) {
    return !alias.matches("\\p{L}{0,2}\\d*");
  }

  /** A combined name for some keys, such as {@code city_and_country}. */
  static String keys(List<String> names) {
    List<String> stems =
        names.stream().map(name -> name.replaceFirst("(?<=..)_id$", "")).distinct().toList();
    return stems.size() > 2 ? stems.get(0) + "_and_others" : String.join("_and_", stems);
  }

  /** A name for an unnamed expression, such as {@code price_times_stock}. */
  static String expression(RexNode expression, PigRelation input) {
    if (expression instanceof RexCall same
        && (PlanProperties.column(expression).isPresent()
            || same.getOperator().getName().equals("COALESCE"))) {
      return expression(same.getOperands().get(0), input);
    }
    List<String> columns =
        RelOptUtil.InputFinder.bits(expression).asList().stream()
            .map(i -> input.column(i).name())
            .toList();
    if (columns.isEmpty() || !(expression instanceof RexCall call)) {
      return columns.isEmpty() ? "constant" : columns.get(0);
    }
    String operator = call.getOperator().getName();
    if (OPERATOR_WORDS.containsKey(operator)) {
      List<String> operands =
          call.getOperands().stream()
              .filter(o -> !RexUtil.isConstant(o))
              .map(o -> firstColumn(o, input))
              .distinct()
              .toList();
      return operands.size() == 2
          ? operands.get(0) + "_" + OPERATOR_WORDS.get(operator) + "_" + operands.get(1)
          : "adjusted_" + columns.get(0);
    } else if (call.operandCount() > 1
        && SqlCasts.constant(call.getOperands().get(0)) instanceof String unit
        && operator.matches("EXTRACT|DATE_.*")) {
      return columns.get(0) + "_" + unit;
    }
    return switch (call.getKind()) {
      case CAST -> columns.get(0) + "_" + TypeNames.of(call.getType());
      case CASE -> columns.get(0) + "_class";
      default ->
          SqlTypeUtil.isBoolean(call.getType())
              ? columns.get(0) + "_test"
              : operator.toLowerCase(Locale.ROOT) + "_" + columns.get(0);
    };
  }

  private static String firstColumn(RexNode expression, PigRelation input) {
    ImmutableBitSet columns = RelOptUtil.InputFinder.bits(expression);
    return columns.isEmpty() ? "value" : input.column(columns.nth(0)).name();
  }
}
