package dev.duroc.translate.sql.query;

import org.jspecify.annotations.Nullable;

/** One reference to a table in a FROM clause. Compared by identity. */
public final class FromItem {
  private final SqlTable table;
  private final @Nullable String alias;
  private final boolean padded;

  /**
   * Creates a reference to {@code table}.
   *
   * @param alias its alias, or null to use the table's name
   * @param padded whether an outer join may replace its row with nulls
   */
  public FromItem(SqlTable table, @Nullable String alias, boolean padded) {
    this.table = table;
    this.alias = alias;
    this.padded = padded;
  }

  public FromItem(SqlTable table) {
    this(table, null, false);
  }

  public Expr.Ref get(SqlColumn column) {
    return new Expr.Ref(this, column);
  }

  /** Rebinds a column of the same table to this FROM item. A constant is returned unchanged. */
  public Expr rebind(Expr columnOrConstant) {
    return columnOrConstant instanceof Expr.Ref ref ? get(ref.column()) : columnOrConstant;
  }

  /** A copy of this item for the null-padded side of an outer join. */
  public FromItem padded() {
    return new FromItem(table, alias, true);
  }

  SqlTable table() {
    return table;
  }

  @Nullable String alias() {
    return alias;
  }

  boolean isPadded() {
    return padded;
  }
}
