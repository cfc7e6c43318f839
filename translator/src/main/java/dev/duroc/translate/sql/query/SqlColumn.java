package dev.duroc.translate.sql.query;

import dev.duroc.builtin.type.TypeKind;
import java.util.List;

/** A column of a {@link SqlTable}. Each is itself and no other. */
public final class SqlColumn {
  private final String wish;
  private final TypeKind kind;
  private final List<Expr> values;
  private final boolean optional;

  SqlColumn(String wish, TypeKind kind, List<Expr> values, boolean optional) {
    this.wish = wish;
    this.kind = kind;
    this.values = values;
    this.optional = optional;
  }

  /** What to call it, if no other column has that name. */
  public String wish() {
    return wish;
  }

  public TypeKind kind() {
    return kind;
  }

  /** What each SELECT of its table gives for it. */
  public List<Expr> values() {
    return values;
  }

  /** Whether it is left out if nothing reads it. */
  boolean isOptional() {
    return optional;
  }

  boolean isNeverNull() {
    return !values.isEmpty() && values.stream().allMatch(Expr::isNeverNull);
  }
}
