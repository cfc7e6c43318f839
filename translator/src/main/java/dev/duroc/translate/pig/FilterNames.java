package dev.duroc.translate.pig;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Suggests names for the rows that satisfy some predicates, such as {@code shipped_orders}. */
final class FilterNames {
  private static final Pattern LIKE_WORD = Pattern.compile("(%?)(\\w[\\w ]{0,15}?)[- ]?(%?)");

  private static final Pattern RANK = Pattern.compile("(.*_)?(rank|ranking|rnk|rn)(_value)?");

  private final PigRelation input;

  /** The plural noun for the rows. */
  private final String rows;

  private FilterNames(PigRelation input, boolean ofNamedQuery) {
    this.input = input;
    String noun = NameSuggester.noun(input).orElse(input.subject());
    // The name of a query is seldom a noun for one of its rows.
    this.rows = ofNamedQuery && !noun.endsWith("s") ? "rows" : Nouns.plural(noun);
  }

  static String of(
      List<RexNode> conjuncts, PigRelation input, boolean ofNamedQuery, Predicate<String> isFree) {
    List<String> names =
        new FilterNames(input, ofNamedQuery)
            .candidates(Lists.transform(conjuncts, EquiJoinCondition::withoutIsTrue));
    return names.stream()
        .filter(name -> name.length() <= NameSuggester.LONGEST)
        .filter(isFree)
        .findFirst()
        .or(() -> names.stream().filter(isFree).min(Comparator.comparing(String::length)))
        .orElse(names.get(0));
  }

  /** The names, best first. */
  private List<String> candidates(List<RexNode> conjuncts) {
    List<String> names = new ArrayList<>();
    List<String> columns =
        RelOptUtil.InputFinder.bits(conjuncts, null).asList().stream()
            .map(this::columnName)
            .distinct()
            .toList();
    List<String> described = conjuncts.stream().flatMap(each -> describe(each).stream()).toList();
    if (conjuncts.size() == 1) {
      names.addAll(described);
    } else if (conjuncts.size() == 2 && isRange(conjuncts.get(0), conjuncts.get(1))) {
      String column = subjectOf((RexCall) conjuncts.get(0));
      names.addAll(List.of(rows + "_in_" + column + "_range", "in_" + column + "_range"));
    } else if (conjuncts.stream().allMatch(each -> word(each).isPresent())) {
      names.add(
          conjuncts.stream()
              .map(each -> word(each).orElseThrow())
              .collect(joining("_", "", "_" + rows)));
    }
    if (NameSuggester.isTable(input)) {
      names.add("matching_" + rows);
    }
    names.addAll(described);
    if (!columns.isEmpty()) {
      names.add("filtered_by_" + String.join("_and_", columns));
    }
    if (NameSuggester.noun(input).isEmpty() || rows.equals("rows")) {
      names.removeIf(name -> name.startsWith(rows + "_"));
    }
    names.add("matching_" + rows);
    return names;
  }

  private static boolean isRange(RexNode lower, RexNode upper) {
    return isAbove(lower)
        && upper.isA(EnumSet.of(SqlKind.LESS_THAN, SqlKind.LESS_THAN_OR_EQUAL))
        && RexUtil.removeCast(((RexCall) lower).getOperands().get(0))
            .equals(RexUtil.removeCast(((RexCall) upper).getOperands().get(0)))
        && readsColumn(((RexCall) lower).getOperands().get(0));
  }

  /** The names that say what one predicate tests, best first. */
  private List<String> describe(RexNode predicate) {
    if (predicate instanceof RexInputRef flag) {
      return List.of(columnName(flag.getIndex()) + "_" + rows);
    }
    return predicate instanceof RexCall call
            && call.operandCount() > 0
            && readsColumn(call.getOperands().get(0))
        ? describeCall(call)
        : List.of();
  }

  private List<String> describeCall(RexCall call) {
    if (call.getOperator().getName().matches("I?LIKE")) {
      return like(call);
    }
    if (RexUtil.removeCast(call.getOperands().get(0)) instanceof RexCall search
        && search.getOperator().getName().equals("STRPOS")) {
      return found(call, search);
    }
    String column = subjectOf(call);
    return switch (call.getKind()) {
      case IS_NULL ->
          isIdentifier(column)
              ? List.of("unmatched")
              : List.of(rows + "_without_" + column, "without_" + column);
      case IS_NOT_NULL -> List.of(rows + "_with_" + column, "with_" + column);
      case OR -> listed(call);
      case EQUALS -> equality(call, column);
      case NOT_EQUALS ->
          constantWord(call).map(word -> List.of("non_" + word + "_" + rows)).orElse(List.of());
      case GREATER_THAN, GREATER_THAN_OR_EQUAL, LESS_THAN, LESS_THAN_OR_EQUAL ->
          inequality(call, column);
      default -> List.of();
    };
  }

  /** Names for a test of the position of a word in a text. */
  private List<String> found(RexCall test, RexCall search) {
    Object bound = inName(SqlCasts.constant(Util.last(test.getOperands())));
    String relation =
        Objects.equals(bound, 1) && test.isA(SqlKind.EQUALS)
            ? "_starts_with_"
            : !Objects.equals(bound, 0)
                ? ""
                : test.isA(SqlKind.EQUALS) ? "_lacks_" : isAbove(test) ? "_contains_" : "";
    return !relation.isEmpty()
            && SqlCasts.constant(search.getOperands().get(1)) instanceof String word
            && word.matches("\\w{1,16}")
        ? List.of(subjectOf(search) + relation + word)
        : List.of();
  }

  private List<String> listed(RexCall list) {
    if (!list.getOperands().stream().allMatch(each -> each.isA(SqlKind.EQUALS))
        || RelOptUtil.InputFinder.bits(list).cardinality() != 1) {
      return List.of();
    }
    String column = subjectOf((RexCall) list.getOperands().get(0));
    return List.of(
        isIdentifier(column) ? "listed_" + rows : rows + "_with_listed_" + column,
        column + "_in_list");
  }

  private List<String> like(RexCall call) {
    Matcher pattern =
        LIKE_WORD.matcher(Objects.toString(SqlCasts.constant(call.getOperands().get(1)), ""));
    if (!pattern.matches() || pattern.group(2).contains("_")) {
      return List.of();
    }
    boolean leading = !pattern.group(1).isEmpty();
    boolean trailing = !pattern.group(3).isEmpty();
    return List.of(
        leading || trailing
            ? subjectOf(call)
                + (!leading ? "_starts_with_" : trailing ? "_contains_" : "_ends_with_")
                + pattern.group(2)
            : pattern.group(2) + "_" + rows);
  }

  private List<String> equality(RexCall call, String column) {
    RexNode other = call.getOperands().get(1);
    Object constant = inName(SqlCasts.constant(other));
    if (constantWord(call).isPresent()) {
      return List.of(constantWord(call).get() + "_" + rows, column + "_is_" + constant);
    } else if (constant != null
        && !SqlTypeUtil.isDatetime(other.getType())
        && constant.toString().matches("\\w[\\w-]{0,7}")) {
      return RANK.matcher(column).matches() && constant.equals(1)
          ? List.of("top_ranked")
          : column.endsWith("_year")
              ? List.of(rows + "_of_" + constant)
              : List.of(
                  rows.startsWith(column)
                      ? column + "_" + constant
                      : rows + "_with_" + column + "_" + constant,
                  column + "_is_" + constant);
    } else if (!readsColumn(other)) {
      return List.of();
    }
    String name = NameSuggester.stem(ColumnNames.of(other, input));
    return isExtreme(name)
        ? List.of(rows + "_with_" + name, "with_" + name)
        : isScalar(other)
            ? List.of(
                isIdentifier(column) ? "wanted_" + rows : rows + "_with_that_" + column,
                "same_" + column)
            : List.of(
                name.equals(column) ? "same_" + column : column + "_equals_" + name,
                "same_" + column);
  }

  private List<String> inequality(RexCall call, String column) {
    RexNode other = call.getOperands().get(1);
    String name = readsColumn(other) ? Nouns.words(ColumnNames.of(other, input)) : "";
    if (isExtreme(name)) {
      return List.of((isAbove(call) ? "above_" : "below_") + name);
    } else if (input.subject().equals("pair") && !name.isEmpty()) {
      return List.of("matching_pairs");
    } else if (SqlTypeUtil.isDatetime(other.getType())) {
      return List.of((isAbove(call) ? "later_" : "earlier_") + rows);
    } else if (name.equals(column)) {
      return List.of((isAbove(call) ? "higher_" : "lower_") + column);
    }
    String bound =
        inName(SqlCasts.constant(other)) instanceof Integer number && number >= 0
            ? number.toString()
            : name;
    if (name.isEmpty()
        && !bound.isEmpty()
        && call.isA(SqlKind.LESS_THAN_OR_EQUAL)
        && RANK.matcher(column).matches()) {
      return List.of("top_" + bound);
    }
    String range =
        column
            + switch (call.getKind()) {
              case GREATER_THAN -> "_over_";
              case GREATER_THAN_OR_EQUAL -> "_at_least_";
              case LESS_THAN -> "_under_";
              default -> "_at_most_";
            }
            + bound;
    return bound.isEmpty() ? List.of() : List.of(rows + "_with_" + range, range);
  }

  /** The word that a predicate says that some column is. */
  private Optional<String> word(RexNode predicate) {
    return predicate.isA(SqlKind.EQUALS) ? constantWord((RexCall) predicate) : Optional.empty();
  }

  private Optional<String> constantWord(RexCall comparison) {
    return inName(SqlCasts.constant(comparison.getOperands().get(1))) instanceof String text
            && text.matches("[A-Za-z][\\w ]{1,15}")
            && !rows.startsWith(Nouns.words(text))
        ? Optional.of(Strings.CS.removeEnd(Nouns.words(text), "_" + Nouns.singular(rows)))
        : Optional.empty();
  }

  /** A name for what a predicate tests, which is its first operand. */
  private String subjectOf(RexCall predicate) {
    RexNode tested = predicate.getOperands().get(0);
    return PlanProperties.column(tested)
        .map(this::columnName)
        .orElseGet(() -> withoutTable(ColumnNames.of(tested, input)));
  }

  private String columnName(int column) {
    return withoutTable(
        NameSuggester.isTable(input)
            ? input.column(column).name()
            : NameSuggester.qualified(input.column(column)));
  }

  private String withoutTable(String column) {
    String whole = NameSuggester.stem(column);
    String rest =
        Strings.CS.removeStart(
            whole, NameSuggester.isTable(input) ? Nouns.singular(input.subject()) + "_" : "");
    return rest.matches("(in|of|by|on|at|to|per)_.*") ? whole : rest;
  }

  private boolean isIdentifier(String column) {
    return column.equals("id") || rows.startsWith(column);
  }

  private boolean isScalar(RexNode value) {
    return PlanProperties.column(value)
        .filter(column -> input.expression(column).expression() instanceof Expression.Projection)
        .isPresent();
  }

  private static boolean isExtreme(String column) {
    return column.matches("(avg|min|max)_.*");
  }

  private static boolean isAbove(RexNode comparison) {
    return comparison.isA(EnumSet.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL));
  }

  private static boolean readsColumn(RexNode value) {
    return !RelOptUtil.InputFinder.bits(value).isEmpty();
  }

  /**
   * A constant as a name can have it: a whole number as an int, and a long text by its first word.
   */
  private static @Nullable Object inName(@Nullable Object constant) {
    if (constant instanceof Number number && number.doubleValue() == number.intValue()) {
      return number.intValue();
    }
    return constant instanceof String text && !text.matches("[\\w ]{0,16}")
        ? text.replaceFirst("(?s)^([A-Za-z]{4,16}) .*", "$1")
        : constant;
  }
}
