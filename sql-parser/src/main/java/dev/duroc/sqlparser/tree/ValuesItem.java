package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One value in a VALUES row or an assignment. Simple values have their own types, so that no query
 * is needed to evaluate them.
 */
public sealed interface ValuesItem {
  Span span();

  /** A string, a number, a boolean or NULL, in the representation of {@code type}. */
  record Literal(Span span, @Nullable Object value, SqlTypeName type) implements ValuesItem {}

  /** {@code ?} or {@code $n}, counted from 0. */
  record Parameter(Span span, int index) implements ValuesItem {}

  /** DEFAULT. */
  record Default(Span span) implements ValuesItem {}

  /** Any other expression. */
  record Computed(ParsedSql expression) implements ValuesItem {
    @Override
    public Span span() {
      return expression.span();
    }
  }
}
