package dev.duroc.latin.syntax;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** What a name stands for inside the block of a FOREACH. */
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

  /** Has a method for each kind, so that a forgotten one does not compile. */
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
