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
  private final boolean guessed;

  InferredColumns(String name, boolean guessed) {
    this.name = name;
    this.guessed = guessed;
  }

  String name() {
    return name;
  }

  /** Its own columns, in the order in which they were met. */
  Map<String, TypeConstraint> columns() {
    return columns;
  }

  void put(String column, TypeConstraint typeConstraint) {
    if (spellings.putIfAbsent(column, column) == null) {
      columns.put(column, typeConstraint);
    }
  }

  /** Gives it all the columns of another, as {@code *} does. */
  void include(InferredColumns other) {
    stars.add(other);
  }

  /** Makes its columns and another table's the same, in the same order. */
  void share(InferredColumns other) {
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

  /** The guessed tables, in which any column that it lacks may lie. */
  List<InferredColumns> open() {
    return guessed ? List.of(this) : stars.stream().flatMap(star -> star.open().stream()).toList();
  }

  /** The column of that name, which is added if there is a guessed table to add it to. */
  @CanIgnoreReturnValue
  TypeConstraint require(String column) {
    if (find(column).isEmpty() && !open().isEmpty()) {
      open().get(0).put(column, TypeConstraint.forColumn(column));
    }
    return find(column).orElseGet(TypeConstraint::of);
  }

  /**
   * Whether a column's name starts like its table's: {@code o_total}, {@code dname}, {@code
   * order_date}.
   */
  boolean claims(String column) {
    String table = name.toLowerCase(Locale.ROOT);
    String lower = column.toLowerCase(Locale.ROOT);
    String prefix = StringUtils.substringBefore(lower, "_");
    return lower.contains("_")
        ? !prefix.isEmpty() && table.startsWith(prefix.replaceFirst("(?<=...)y$", ""))
        : lower.matches(Pattern.quote(table.substring(0, 1)) + "(name|id|no|num)")
            || (table.length() > 2 && lower.startsWith(table.replaceFirst("s$", "")));
  }
}
