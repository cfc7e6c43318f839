package dev.duroc.translate.infer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The columns of a table or of a query, as far as they are known. */
final class InferredColumns {
  private final Map<String, TypeConstraint> columns = new LinkedHashMap<>();
  private final Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<InferredColumns> stars = new ArrayList<>();
  private final String name;
  private final boolean inferred;
  private boolean needsAllColumns;

  InferredColumns(String name, boolean inferred) {
    this.name = name;
    this.inferred = inferred;
  }

  String name() {
    return name;
  }

  /** The columns in order of first reference, excluding those included through {@code *}. */
  Map<String, TypeConstraint> columns() {
    return columns;
  }

  void put(String column, TypeConstraint constraint) {
    if (spellings.putIfAbsent(column, column) == null) {
      columns.put(column, constraint);
    }
  }

  /** Includes all the columns of another table or query, as {@code *} does. */
  void include(InferredColumns other) {
    stars.add(other);
  }

  /** Gives both tables the same columns, in the same order. */
  void unifyWith(InferredColumns other) {
    List.copyOf(other.columns.keySet())
        .forEach(column -> require(column).merge(other.require(column)));
    Map<String, TypeConstraint> all = new LinkedHashMap<>(columns);
    other.columns.clear();
    other.spellings.clear();
    all.forEach(other::put);
  }

  Optional<TypeConstraint> find(String column) {
    return Optional.ofNullable(spellings.get(column))
        .map(columns::get)
        .or(() -> stars.stream().flatMap(star -> star.find(column).stream()).findFirst());
  }

  /** The inferred tables to which an unknown column could belong. */
  List<InferredColumns> inferredTables() {
    return inferred
        ? List.of(this)
        : stars.stream().flatMap(star -> star.inferredTables().stream()).toList();
  }

  /**
   * Returns the named column, first adding it to an inferred table if it is unknown and there is
   * such a table.
   */
  @CanIgnoreReturnValue
  TypeConstraint require(String column) {
    if (find(column).isEmpty() && !inferredTables().isEmpty()) {
      inferredTables().get(0).put(column, TypeConstraint.forColumn(column));
    }
    return find(column).orElseGet(TypeConstraint::of);
  }

  /**
   * Whether a column's name starts like this table's name, as in {@code o_total}, {@code dname} or
   * {@code order_date}.
   */
  boolean matchesTableName(String column) {
    String table = name.toLowerCase(Locale.ROOT);
    String lower = column.toLowerCase(Locale.ROOT);
    if (lower.length() > 3
        && (table.endsWith(lower)
            || table.equals(StringUtils.substringAfterLast(lower, "_") + "s"))) {
      return true;
    }
    String prefix = StringUtils.substringBefore(lower, "_");
    return lower.contains("_")
        ? !prefix.isEmpty() && table.startsWith(prefix.replaceFirst("(?<=...)y$", ""))
        : lower.matches(Pattern.quote(table.substring(0, 1)) + "(name|id|no|num)")
            || (table.length() > 2
                && lower.startsWith(table.replaceFirst("ies$", "y").replaceFirst("s$", "")));
  }

  /** Records that a query depends on the number or the values of all the columns, as UNION does. */
  void requireAllColumns() {
    inferredTables().forEach(table -> table.needsAllColumns = true);
  }

  boolean needsAllColumns() {
    return needsAllColumns;
  }

  /** Whether all the known columns are keys. */
  boolean hasOnlyKeys() {
    return columns.keySet().stream().allMatch(column -> column.matches("(?i).*(id|no|code|key)"));
  }
}
