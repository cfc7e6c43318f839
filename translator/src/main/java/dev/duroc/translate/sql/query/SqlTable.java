package dev.duroc.translate.sql.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.builtin.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that a FROM can read: those of a stored table, or of some SELECTs one after another. */
public final class SqlTable {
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
  private final List<SqlColumn> columns = new ArrayList<>();
  private @Nullable FromItem starred;

  private SqlTable(String wish, Role role, List<Select> branches) {
    this.wish = wish;
    this.role = role;
    this.branches = List.copyOf(branches);
  }

  public static SqlTable stored(String wish) {
    return new SqlTable(wish, Role.STORED, List.of());
  }

  public static SqlTable named(String wish, List<Select> branches) {
    return new SqlTable(wish, Role.NAMED, branches);
  }

  public static SqlTable inline(String wish, List<Select> branches) {
    return new SqlTable(wish, Role.INLINE, branches);
  }

  public static SqlTable lateral(String wish, Select select) {
    return new SqlTable(wish, Role.LATERAL, List.of(select));
  }

  /** The table of one column that holds the texts of an array. */
  public static SqlTable unnested(String column, Expr array) {
    SqlTable table = new SqlTable(column + "s", Role.UNNESTED, List.of());
    table.columns.add(new SqlColumn(column, TypeKind.CHARARRAY, List.of(array), false));
    return table;
  }

  /** Adds a column to a stored table. */
  @CanIgnoreReturnValue
  public SqlColumn declare(String name, TypeKind kind) {
    return add(new SqlColumn(name, kind, List.of(), false));
  }

  /** Adds a column, with its value in each SELECT. */
  @CanIgnoreReturnValue
  public SqlColumn show(String name, List<Expr> values) {
    return add(
        new SqlColumn(
            name, values.get(0).kind(), values.stream().map(Expr::typed).toList(), false));
  }

  /** A column that has these values, which is added if need be, and printed only if it is read. */
  public SqlColumn offer(String name, List<Expr> values) {
    if (values.get(0) instanceof Expr.Ref ref && ref.source() == starred) {
      return ref.column();
    }
    List<Expr> typed = values.stream().map(Expr::typed).toList();
    return columns.stream()
        .filter(column -> column.values().equals(typed))
        .findFirst()
        .orElseGet(() -> add(new SqlColumn(name, values.get(0).kind(), typed, true)));
  }

  /** Gives the table every column of its first source, as {@code SELECT *} does. */
  @CanIgnoreReturnValue
  public SqlTable withStar() {
    starred = branches.get(0).from().get(0).source();
    return this;
  }

  public String wish() {
    return wish;
  }

  /** Its own columns, without those of a star. */
  public List<SqlColumn> columns() {
    return Collections.unmodifiableList(columns);
  }

  Role role() {
    return role;
  }

  List<Select> branches() {
    return branches;
  }

  @Nullable FromItem starred() {
    return starred;
  }

  private SqlColumn add(SqlColumn column) {
    columns.add(column);
    return column;
  }
}
