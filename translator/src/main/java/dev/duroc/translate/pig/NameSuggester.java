package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableMultiset.toImmutableMultiset;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multisets;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.commons.lang3.Strings;

/**
 * Suggests names for the relations that a query leaves unnamed. They say what the rows are, in the
 * query's own words.
 */
final class NameSuggester {
  /** Beyond this length, a suggestion gives way to a plainer one. */
  static final int LONGEST = 32;

  /** Aliases that say only that something is a subquery. */
  private static final Pattern PLACEHOLDER =
      Pattern.compile(
          "(?i)(\\p{L}{0,2}|(my_?)?(sub_?(q|qry|query|select)?|te?mp|cte|tab|tbl|table|derived|inner|query|res|result|src|foo|bar|alias)(_?(table|tbl))?)_?\\d*");

  private static final Pattern GROUPED_BY = Pattern.compile("(?:.*_)?(?:by|per)_(?!.*_and_)(.*)");

  /** What can be left out of a key's name, in a name for several keys. */
  private static final Pattern LABEL_ENDING =
      Pattern.compile("(?<!first|last|middle|full|zip|postal)_(code|name)$");

  /** A field of a join whose innermost prefix is one word. */
  private static final Pattern FIRST_TABLE = Pattern.compile("(?:.*::)?([a-z]+)::\\w+");

  private static final ImmutableSet<String> NO_TABLE =
      ImmutableSet.of(PigRelation.ROW, "pair", "group");

  private NameSuggester() {}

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
    if (rows.fields().stream().anyMatch(field -> computed.contains(Nouns.words(field)))) {
      return selected(rows);
    }
    return shortest(
        isTable(rows) ? subjects + "_" + added : added,
        added,
        computed.size() > 1 ? selected(rows) : added);
  }

  /** A name for some columns of a relation, such as {@code student_names}. */
  static String selected(PigRelation rows) {
    String subject =
        Nouns.singular(
            noun(rows)
                .orElseGet(
                    () ->
                        rows.columns().values().stream()
                            .map(column -> stem(column.name()))
                            .filter(NameSuggester::isDescriptive)
                            .findFirst()
                            .orElse(PigRelation.ROW)));
    List<String> columns = plurals(rows);
    if (columns.size() == 1 && columns.get(0).endsWith("_rows")) {
      return subject + "_values";
    } else if (columns.stream().allMatch(column -> column.startsWith("is_"))
        && !columns.isEmpty()) {
      return subject + "_flags";
    } else if (columns.size() == 1) {
      boolean alone = !isTable(rows) || columns.get(0).startsWith(subject);
      String plain = alone ? columns.get(0) : subject + "_" + columns.get(0);
      // Of ward_emps, the sal column is ward_emp_sals.
      return shortest(quality(rows) + plain, plain, columns.get(0));
    }
    if (columns.equals(List.of("first_names", "last_names"))) {
      return subject + "_names";
    }
    return columns.size() == 2 && columns.stream().noneMatch(column -> column.endsWith("_rows"))
        ? shortest(String.join("_and_", columns), subject + "_details")
        : subject + "_details";
  }

  /**
   * The word in an alias that says which of a table's rows it has, such as {@code ward_}, if any.
   */
  private static String quality(PigRelation rows) {
    String quality = Strings.CS.removeEnd(rows.alias(), Nouns.plural(rows.subject()));
    return quality.matches("(?!matching_|filtered_|selected_|by_|per_|with_|clean_)[a-z]+_")
        ? quality
        : "";
  }

  /** A name for one group of all the rows, such as {@code all_delayed_flights}. */
  static String all(PigRelation rows, Predicate<String> isFree) {
    String name = "all_" + quality(rows) + Nouns.plural(rows.subject());
    return isTable(rows) && isFree.test(name)
        ? name
        : "all_" + rows.alias().replaceFirst("^with_.*", "joined_rows");
  }

  /** A name for the distinct rows of a relation, such as {@code distinct_cities}. */
  static String distinct(PigRelation rows) {
    String plain = "distinct_" + Nouns.plural(noun(rows).orElse(PigRelation.ROW));
    return rows.columns().size() > 2
            || plurals(rows).stream().anyMatch(name -> name.endsWith("_rows"))
        ? plain
        : shortest("distinct_" + String.join("_and_", plurals(rows)), plain);
  }

  /** A name for a sorted relation, such as {@code sorted_by_salary}. */
  static String sorted(List<RelFieldCollation> order, PigRelation rows) {
    return shortest(
        "sorted_by_" + Nouns.words(rows.column(order.get(0).getFieldIndex()).name()),
        "sorted_" + Nouns.plural(noun(rows).orElse(PigRelation.ROW)));
  }

  /** A name for the first rows in some order, such as {@code top_5_products}. */
  static String first(long count, List<RelFieldCollation> order, PigRelation rows) {
    String start =
        (!order.isEmpty() && order.get(0).direction.isDescending() ? "top_" : "first_")
            + (count == 1 ? "" : count + "_");
    String subject = noun(rows).orElse(PigRelation.ROW);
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
            .map(stem -> keys.size() > 1 ? LABEL_ENDING.matcher(stem).replaceFirst("") : stem)
            .distinct()
            .toList();
    if (stems.containsAll(List.of("first_name", "last_name"))
        && (stems.size() == 2 || stems.get(0).endsWith("_name"))) {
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
    return isTable(rows.subject());
  }

  static boolean isTable(String subject) {
    return !NO_TABLE.contains(subject);
  }

  /**
   * A noun for the rows: their table, the key of their groups or, after a join, the table of most
   * of their columns.
   */
  static Optional<String> noun(PigRelation rows) {
    if (isTable(rows)) {
      return Optional.of(rows.subject());
    }
    if (rows.subject().equals("group") && rows.alias().matches("(sorted|ranked)_by_.*")) {
      return rows.fields().stream()
          .findFirst()
          .map(NameSuggester::stem)
          .filter(
              name -> isDescriptive(name) && !name.startsWith("rank_") && !name.contains("_and_"));
    }
    Matcher key = GROUPED_BY.matcher(Strings.CS.removeEnd(rows.alias(), "_again"));
    return rows.subject().equals("group")
        ? Optional.of(key).filter(Matcher::matches).map(found -> found.group(1))
        : Multisets.copyHighestCountFirst(
                rows.columns().values().stream()
                    .map(PigRelation.Column::owner)
                    .collect(toImmutableMultiset()))
            .stream()
            .findFirst()
            .filter(NameSuggester::isDescriptive)
            .map(Nouns::words)
            .or(
                () ->
                    rows.fields().stream()
                        .findFirst()
                        .map(FIRST_TABLE::matcher)
                        .filter(Matcher::matches)
                        .map(found -> found.group(1))
                        .filter(NameSuggester::isDescriptive));
  }

  /** A column's name, with that of its table if it is only {@code id}. */
  static String qualified(PigRelation.Column column) {
    return column.name().equalsIgnoreCase("id") && isDescriptive(column.owner())
        ? column.owner() + "_id"
        : column.name();
  }

  static String stem(String column) {
    return Nouns.words(column).replaceFirst("(?<=..)_id$", "");
  }

  private static List<String> plurals(PigRelation rows) {
    return rows.columns().values().stream()
        .map(column -> Nouns.plural(Nouns.words(column.name())))
        .distinct()
        .toList();
  }

  /** The first name that is short enough, or else the last. */
  static String shortest(String... names) {
    return Stream.of(names)
        .filter(name -> name.length() <= LONGEST)
        .findFirst()
        .orElse(names[names.length - 1]);
  }
}
