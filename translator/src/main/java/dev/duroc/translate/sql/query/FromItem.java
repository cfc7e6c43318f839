package dev.duroc.translate.sql.query;

import org.jspecify.annotations.Nullable;

/** One mention of a table in a FROM. Each is itself and no other. */
public final class FromItem {
  private final SqlTable table;
  private final @Nullable String alias;
  private final boolean padded;

  /**
   * A mention of {@code table}.
   *
   * @param alias what to call it, if not by the table's name
   * @param padded whether an outer join may put nulls in the place of its row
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

  /** A constant as it is, or this mention's copy of a column of the same table. */
  public Expr adopt(Expr columnOrConstant) {
    return columnOrConstant instanceof Expr.Ref ref ? get(ref.column()) : columnOrConstant;
  }

  /** The same mention, on the side that an outer join pads. */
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
