package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableSet;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.plan.EquiJoinCondition;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Suggests names for the relations that a query leaves unnamed. They say what the rows are, in the
 * query's own words.
 */
final class NameSuggester {
  /** Beyond this length, a suggestion gives way to a plainer one. */
  private static final int LONGEST = 32;

  /** Aliases that say only that something is a subquery. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?i)(\\p{L}{0,2}|(my_?)?(sub_?(q|qry|query|select)?|te?mp|cte|tab|tbl|table|derived|inner|query|res|result|src|foo|bar|alias)(_?(table|tbl))?)_?\\d*");

  private static final ImmutableSet<String> NO_TABLE =
      ImmutableSet.of(PigRelation.ROW, "pair", "group");

  private NameSuggester() {}

  /** A name for the rows that satisfy some predicates, such as {@code shipped_orders}. */
  static String filtered(List<RexNode> conjuncts, PigRelation input, Predicate<String> isFree) {
    String rows = input.pending().grouped() ? "groups" : Nouns.plural(input.subject());
    List<String> names = new ArrayList<>();
    if (conjuncts.size() == 1) {
      byPredicate(EquiJoinCondition.withoutIsTrue(conjuncts.get(0)), input, rows)
          .filter(name -> name.length() <= LONGEST)
          .ifPresent(names::add);
    }
    names.add(shortest("matching_" + rows, "matching_rows"));
    for (int column : RelOptUtil.InputFinder.bits(conjuncts, null)) {
      names.add(rows + "_with_matching_" + Nouns.words(input.column(column).name()));
    }
    return names.stream().filter(isFree).findFirst().orElse(names.get(0));
  }

  private static Optional<String> byPredicate(RexNode predicate, PigRelation input, String rows) {
    if (predicate instanceof RexInputRef flag) {
      return Optional.of(Nouns.words(input.column(flag.getIndex()).name()) + "_" + rows);
    }
    if (!(predicate instanceof RexCall call)
        || call.operandCount() == 0
        || PlanProperties.column(call.getOperands().get(0)).isEmpty()) {
      return Optional.empty();
    }
    String column =
        Strings.CS.removeStart(
            stem(ColumnNames.of(call.getOperands().get(0), input)),
            Nouns.singular(input.subject()) + "_");
    RexNode other = Util.last(call.getOperands());
    Object constant = inName(SqlCasts.constant(other));
    boolean isWord =
        constant instanceof String text
            && text.matches("[A-Za-z][\\w ]{1,15}")
            && !rows.startsWith(Nouns.words(text));
    boolean isDate = SqlTypeUtil.isDatetime(other.getType());
    boolean above = call.isA(EnumSet.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL));
    Optional<String> limit =
        PlanProperties.column(other)
            .map(index -> Nouns.words(input.column(index).name()))
            .filter(name -> name.matches("(avg|min|max)_.*"));
    return Optional.ofNullable(
        switch (call.getKind()) {
          case IS_NULL -> rows + "_without_" + column;
          case IS_NOT_NULL -> rows + "_with_" + column;
          case NOT_EQUALS -> isWord ? "non_" + constant + "_" + rows : null;
          case EQUALS ->
              isWord
                  ? constant + "_" + rows
                  : constant != null && !isDate && constant.toString().matches("\\w[\\w-]{0,7}")
                      ? rows.startsWith(column)
                          ? column + "_" + constant
                          : shortest(
                              rows + "_with_" + column + "_" + constant, column + "_" + constant)
                      : limit.map(name -> rows + "_with_" + name).orElse(null);
          case GREATER_THAN, GREATER_THAN_OR_EQUAL, LESS_THAN, LESS_THAN_OR_EQUAL -> {
            if (limit.isPresent()) {
              yield (above ? "above_" : "below_") + limit.get();
            } else if (isDate) {
              yield (above ? "later_" : "earlier_") + rows;
            } else if (constant instanceof Integer number && number >= 0) {
              String range =
                  column
                      + switch (call.getKind()) {
                        case GREATER_THAN -> "_over_";
                        case GREATER_THAN_OR_EQUAL -> "_at_least_";
                        case LESS_THAN -> "_under_";
                        default -> "_at_most_";
                      }
                      + number;
              yield shortest(rows + "_with_" + range, range);
            }
            yield null;
          }
          default -> null;
        });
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

  /** A name for the pending FOREACH of a relation, such as {@code orders_with_total}. */
  static String projected(PigRelation rows) {
    List<PigRelation.Column> changed =
        rows.columns().values().stream().filter(column -> !column.isField()).toList();
    List<String> computed =
        changed.stream()
            .filter(
                column ->
                    !column.expression().isEmptyAsNull() && !column.name().endsWith("_is_null"))
            .map(column -> Nouns.words(column.name()))
            .toList();
    String subjects = Nouns.plural(rows.subject());
    if (changed.isEmpty() || (changed.size() == rows.columns().size() && !computed.isEmpty())) {
      return selected(rows);
    } else if (computed.isEmpty()) {
      return (changed.stream().allMatch(column -> column.expression().isEmptyAsNull())
              ? "clean_"
              : "flagged_")
          + subjects;
    }
    String added = "with_" + String.join("_and_", computed);
    return shortest(
        isTable(rows) ? subjects + "_" + added : added, added, "with_" + computed.get(0));
  }

  /** A name for some columns of a relation, such as {@code student_names}. */
  static String selected(PigRelation rows) {
    String subject = isTable(rows) ? Nouns.singular(rows.subject()) : "selected";
    List<String> columns = plurals(rows);
    if (columns.size() == 1 && columns.get(0).endsWith("_rows")) {
      return subject + "_values";
    } else if (columns.stream().allMatch(column -> column.startsWith("is_"))
        && !columns.isEmpty()) {
      return subject + "_flags";
    } else if (columns.size() == 1) {
      boolean alone = !isTable(rows) || columns.get(0).startsWith(subject);
      return shortest(alone ? columns.get(0) : subject + "_" + columns.get(0), columns.get(0));
    }
    return columns.size() == 2 && columns.stream().noneMatch(column -> column.endsWith("_rows"))
        ? shortest(String.join("_and_", columns), subject + "_columns")
        : subject + "_columns";
  }

  /** A name for the distinct rows of a relation, such as {@code distinct_cities}. */
  static String distinct(PigRelation rows) {
    return rows.columns().size() > 2
        ? "distinct_rows"
        : shortest("distinct_" + String.join("_and_", plurals(rows)), "distinct_rows");
  }

  /** A name for a sorted relation, such as {@code sorted_by_salary}. */
  static String sorted(List<RelFieldCollation> order, PigRelation rows) {
    return shortest(
        "sorted_by_" + Nouns.words(rows.column(order.get(0).getFieldIndex()).name()), "sorted");
  }

  /** A name for the first rows in some order, such as {@code top_5_products}. */
  static String first(long count, List<RelFieldCollation> order, PigRelation rows) {
    String start =
        (!order.isEmpty() && order.get(0).direction.isDescending() ? "top_" : "first_")
            + (count == 1 ? "" : count + "_");
    String subject = isTable(rows) ? rows.subject() : PigRelation.ROW;
    return shortest(
        start + (count == 1 ? Nouns.singular(subject) : Nouns.plural(subject)),
        start + (count == 1 ? "row" : "rows"));
  }

  /** A name for a join, such as {@code orders_customers}. */
  static String joined(PigRelation left, PigRelation right, boolean cross) {
    if (!isTable(right)) {
      boolean summary = right.subject().equals("group") && !right.columns().isEmpty();
      return cross
          ? "pairs"
          : shortest(
              "with_"
                  + (summary
                      ? Nouns.words(right.column(right.columns().lastKey()).name())
                      : right.alias()),
              "joined");
    } else if (left.subject().equals(right.subject())) {
      return Nouns.singular(left.subject()) + "_pairs";
    }
    String with = "with_" + right.subject();
    if (!isTable(left) || right.subject().contains(left.subject())) {
      return with;
    }
    return shortest(
        cross
            ? Nouns.singular(left.subject()) + "_" + Nouns.singular(right.subject()) + "_pairs"
            : left.subject() + "_" + with,
        with);
  }

  /** A variant of a name that is free, or else the name itself, which then gets a number. */
  static String free(String name, String subject, Predicate<String> isFree) {
    List<String> names = new ArrayList<>(List.of(name));
    if (!NO_TABLE.contains(subject) && !name.contains(Nouns.singular(subject))) {
      names.add(
          name.matches("(un)?matched|sorted|numbered")
              ? name + "_" + Nouns.plural(subject)
              : subject + "_" + name);
    } else if (!name.matches("(by|per|with|all|sorted|result|other)_.*|result")) {
      Stream.of("other_", "third_", "fourth_").forEach(prefix -> names.add(prefix + name));
    }
    return names.stream().filter(isFree).findFirst().orElse(name);
  }

  /** Whether a SQL alias is descriptive, unlike {@code t}, {@code e2} or {@code subq}. */
  static boolean isDescriptive(String alias) {
    return !PLACEHOLDER.matcher(alias).matches() && PigNameAllocator.hasLetters(alias);
  }

  /**
   * A combined name for some keys, such as {@code city_and_country}. Many keys usually describe the
   * thing that one of them identifies, so they are named after it.
   */
  static String keys(List<PigRelation.Column> keys) {
    List<String> stems =
        keys.stream()
            .map(
                key ->
                    key.name().matches("(?i)id|code|name") && isDescriptive(key.owner())
                        ? key.owner()
                        : key.name())
            .map(NameSuggester::stem)
            .distinct()
            .toList();
    if (stems.containsAll(List.of("first_name", "last_name")) && stems.size() == 2) {
      return "full_name";
    }
    String identified =
        keys.stream()
            .filter(key -> key.name().matches("(?i).*id") && isDescriptive(key.owner()))
            .map(key -> stem(key.name()).endsWith("id") ? key.owner() : stem(key.name()))
            .findFirst()
            .orElse(stems.get(0));
    return stems.size() > 2 ? identified : shortest(String.join("_and_", stems), stems.get(0));
  }

  /** Whether the rows are those of one table or named query. */
  static boolean isTable(PigRelation rows) {
    return !NO_TABLE.contains(rows.subject());
  }

  private static String stem(String column) {
    return Nouns.words(column).replaceFirst("(?<=..)_id$", "");
  }

  private static List<String> plurals(PigRelation rows) {
    return rows.columns().values().stream()
        .map(column -> Nouns.plural(Nouns.words(column.name())))
        .distinct()
        .toList();
  }

  /** The first name that is short enough, or else the last. */
  private static String shortest(String... names) {
    return Stream.of(names)
        .filter(name -> name.length() <= LONGEST)
        .findFirst()
        .orElse(names[names.length - 1]);
  }
}
