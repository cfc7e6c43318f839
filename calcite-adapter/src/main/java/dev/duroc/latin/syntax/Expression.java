package dev.duroc.latin.syntax;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** The syntax tree of an expression or a condition. Parentheses that only group have no node. */
public sealed interface Expression {
  Span span();

  <R> R accept(Visitor<R> visitor);

  /** Creates a literal with no source position. */
  static Expression literal(@Nullable Object value) {
    return new Literal(Span.NOWHERE, value);
  }

  /** Creates a reference with no source position. */
  static Expression reference(String name) {
    return new Reference(Span.NOWHERE, name);
  }

  /** Creates a binary operation with no source position. */
  static Expression binary(Expression left, Op op, Expression right) {
    return new Binary(Span.NOWHERE, op, left, right);
  }

  /** Creates a call with no source position. */
  static Expression call(String function, Expression... arguments) {
    return new Call(Span.NOWHERE, Name.of(function), ImmutableList.copyOf(arguments));
  }

  /** Whether the expression is a literal, or a tuple, bag or map of constants only. */
  static boolean isConstant(Expression expression) {
    if (expression instanceof TupleOf tuple) {
      return tuple.fields().stream().allMatch(Expression::isConstant);
    } else if (expression instanceof BagOf bag) {
      return bag.tuples().stream().allMatch(Expression::isConstant);
    } else if (expression instanceof MapOf map) {
      return map.keysAndValues().stream().allMatch(Expression::isConstant);
    }
    return expression instanceof Literal;
  }

  /** The binary operators. */
  enum Op {
    OR("OR"),
    AND("AND"),
    EQUAL("=="),
    NOT_EQUAL("!="),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    MATCHES("MATCHES"),
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private final String symbol;

    Op(String symbol) {
      this.symbol = symbol;
    }

    public String symbol() {
      return symbol;
    }
  }

  /** One branch of a {@link Case}. */
  record When(Expression test, Expression result) {}

  /** Null, or a Boolean, Integer, Long, Float, Double, BigInteger, BigDecimal or String. */
  record Literal(Span span, @Nullable Object value) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A field, a nested alias or a relation: {@code age}, {@code emp::name}, {@code group}. */
  record Reference(Span span, String name) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code $0} */
  record Position(Span span, int index) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code *} */
  record Star(Span span) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code first .. last}, where each end is a reference or a position and one may be missing. */
  record Range(Span span, @Nullable Expression first, @Nullable Expression last)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code base.field} or {@code base.(field, ...)}, where each is a reference or a position. */
  record Projection(Span span, Expression base, ImmutableList<Expression> fields)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code map#'key'} */
  record Lookup(Span span, Expression map, @Nullable String key) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code (type) operand} */
  record Cast(Span span, PigType type, Expression operand) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code -operand} */
  record Negate(Span span, Expression operand) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code NOT operand} */
  record Not(Span span, Expression operand) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code left op right} */
  record Binary(Span span, Op op, Expression left, Expression right) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code operand IS [NOT] NULL} */
  record IsNull(Span span, Expression operand, boolean negated) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code operand IN (candidate, ...)} */
  record In(Span span, Expression operand, ImmutableList<Expression> candidates)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** Pig's bincond: {@code (condition ? then : otherwise)}. */
  record Bincond(Span span, Expression condition, Expression then, Expression otherwise)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code CASE [subject] WHEN ... THEN ... [ELSE otherwise] END} */
  record Case(
      Span span,
      @Nullable Expression subject,
      ImmutableList<When> branches,
      @Nullable Expression otherwise)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code function(argument, ...)} */
  record Call(Span span, Name function, ImmutableList<Expression> arguments) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code INVOKE(receiver) method(...)}, or {@code INVOKE& method(...)} for a static one. */
  record Invoke(
      Span span, @Nullable Expression receiver, Name method, ImmutableList<Expression> arguments)
      implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code (field, ...)}. Pig reads {@code (1)} as a tuple too, but {@code (x)} as {@code x}. */
  record TupleOf(Span span, ImmutableList<Expression> fields) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** <code>{tuple, ...}</code> */
  record BagOf(Span span, ImmutableList<Expression> tuples) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** {@code ['key'#value, ...]} or {@code [key, value, ...]}. */
  record MapOf(Span span, ImmutableList<Expression> keysAndValues) implements Expression {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.visit(this);
    }
  }

  /** A visitor with one method per expression type, so that a missing case is a compile error. */
  interface Visitor<R> {
    R visit(Literal node);

    R visit(Reference node);

    R visit(Position node);

    R visit(Star node);

    R visit(Range node);

    R visit(Projection node);

    R visit(Lookup node);

    R visit(Cast node);

    R visit(Negate node);

    R visit(Not node);

    R visit(Binary node);

    R visit(IsNull node);

    R visit(In node);

    R visit(Bincond node);

    R visit(Case node);

    R visit(Call node);

    R visit(Invoke node);

    R visit(TupleOf node);

    R visit(BagOf node);

    R visit(MapOf node);
  }
}
