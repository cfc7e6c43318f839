package dev.duroc.translate.sql.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.builtin.type.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that a FROM can read: those of a stored table, or of some SELECTs one after another. */
public final class Table {
  /** Where a table is defined. */
  enum Role {
    /** By a statement of its own. */
    STORED,
    /** In the WITH of each query that reads it. */
    NAMED,
    /** Where it is read. */
    INLINE,
    /** Where it is read, with the columns of the tables before it in view. */
    LATERAL,
    /** As a row for each element of an array. */
    UNNESTED
  }

  private final String wish;
  private final Role role;
  private final List<Select> branches;
  private final List<Column> columns = new ArrayList<>();
  private @Nullable Source starred;

  private Table(String wish, Role role, List<Select> branches) {
    this.wish = wish;
    this.role = role;
    this.branches = List.copyOf(branches);
  }

  public static Table stored(String wish) {
    return new Table(wish, Role.STORED, List.of());
  }

  public static Table named(String wish, List<Select> branches) {
    return new Table(wish, Role.NAMED, branches);
  }

  public static Table inline(String wish, List<Select> branches) {
    return new Table(wish, Role.INLINE, branches);
  }

  public static Table lateral(String wish, Select select) {
    return new Table(wish, Role.LATERAL, List.of(select));
  }

  /** The table of one column that holds the texts of an array. */
  public static Table unnested(String column, Expr array) {
    Table table = new Table(column + "s", Role.UNNESTED, List.of());
    table.columns.add(new Column(column, Kind.CHARARRAY, List.of(array), false));
    return table;
  }

  /** Adds a column to a stored table. */
  @CanIgnoreReturnValue
  public Column declare(String name, Kind kind) {
    return add(new Column(name, kind, List.of(), false));
  }

  /** Adds a column, with its value in each SELECT. */
  @CanIgnoreReturnValue
  public Column show(String name, List<Expr> values) {
    return add(
        new Column(name, values.get(0).kind(), values.stream().map(Expr::typed).toList(), false));
  }

  /** A column that has these values, which is added if need be, and printed only if it is read. */
  public Column offer(String name, List<Expr> values) {
    if (values.get(0) instanceof Expr.Ref ref && ref.source() == starred) {
      return ref.column();
    }
    List<Expr> typed = values.stream().map(Expr::typed).toList();
    return columns.stream()
        .filter(column -> column.values().equals(typed))
        .findFirst()
        .orElseGet(() -> add(new Column(name, values.get(0).kind(), typed, true)));
  }

  /** Gives the table every column of its first source, as {@code SELECT *} does. */
  @CanIgnoreReturnValue
  public Table withStar() {
    starred = branches.get(0).from().get(0).source();
    return this;
  }

  public String wish() {
    return wish;
  }

  /** Its own columns, without those of a star. */
  public List<Column> columns() {
    return Collections.unmodifiableList(columns);
  }

  Role role() {
    return role;
  }

  List<Select> branches() {
    return branches;
  }

  @Nullable Source starred() {
    return starred;
  }

  private Column add(Column column) {
    columns.add(column);
    return column;
  }
}
