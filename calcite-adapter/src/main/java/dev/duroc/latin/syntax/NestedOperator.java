package dev.duroc.latin.syntax;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** The value assigned to an alias inside a FOREACH block: a nested operator or an expression. */
public sealed interface NestedOperator {
  Span span();

  <R> R accept(Visitor<R> visitor);

  /** Any expression. */
  record Value(Span span, Expression value) implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code FILTER bag BY condition} */
  record Filter(Span span, Expression bag, Expression condition) implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code ORDER bag BY key, ... [USING comparator]} */
  record Order(
      Span span, Expression bag, ImmutableList<SortKey> keys, @Nullable FunctionSpec comparator)
      implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code DISTINCT bag} */
  record Distinct(Span span, Expression bag) implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code LIMIT bag count} */
  record Limit(Span span, Expression bag, Expression count) implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code CROSS bag, ...} */
  record Cross(Span span, ImmutableList<Expression> bags) implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code FOREACH bag GENERATE item, ...} */
  record Foreach(Span span, Expression bag, ImmutableList<GenerateItem> items)
      implements NestedOperator {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /**
   * A visitor with one method per nested operator type, so that a missing case is a compile error.
   */
  interface Visitor<R> {
    R visit(Value node);

    R visit(Filter node);

    R visit(Order node);

    R visit(Distinct node);

    R visit(Limit node);

    R visit(Cross node);

    R visit(Foreach node);
  }
}
