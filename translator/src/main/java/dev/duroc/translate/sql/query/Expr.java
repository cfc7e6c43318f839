package dev.duroc.translate.sql.query;

import static java.util.stream.Collectors.joining;

import dev.duroc.builtin.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A SQL expression. Its kind is the Pig type that its SQL type represents. */
public sealed interface Expr {
  TypeKind kind();

  /** Whether the value is known never to be null. */
  boolean isNeverNull();

  default boolean isText() {
    return kind() == TypeKind.CHARARRAY || kind() == TypeKind.BYTEARRAY;
  }

  /**
   * An expression built from a template, in the syntax of {@code SqlTemplate}, and its operands.
   */
  static Call of(TypeKind kind, String template, Expr... operands) {
    return new Call(kind, template, List.of(operands), false);
  }

  static Call predicate(String template, Expr... operands) {
    return of(TypeKind.BOOLEAN, template, operands);
  }

  /** Any number of operands, with a separator such as {@code " AND "} between them. */
  static Expr joined(TypeKind kind, String separator, List<Expr> operands) {
    String template =
        IntStream.range(0, operands.size()).mapToObj(i -> "$" + i).collect(joining(separator));
    return operands.size() == 1
        ? operands.get(0)
        : new Call(kind, template, List.copyOf(operands), false);
  }

  static Expr and(List<Expr> conditions) {
    return joined(TypeKind.BOOLEAN, " AND ", conditions);
  }

  static Expr list(List<Expr> items) {
    return joined(TypeKind.TUPLE, ", ", items);
  }

  static Literal text(String value) {
    return new Literal(TypeKind.CHARARRAY, value);
  }

  static Literal number(int value) {
    return new Literal(TypeKind.INT, value);
  }

  static Literal nullOf(TypeKind kind) {
    return new Literal(kind, null);
  }

  /** Adds a cast if this is a literal to which SQL would give another type. */
  default Expr typed() {
    boolean needsCast =
        this instanceof Literal literal
            && (literal.value() == null
                || Set.of(TypeKind.LONG, TypeKind.DOUBLE, TypeKind.BIGINTEGER).contains(kind())
                || (literal.value() instanceof BigDecimal decimal && decimal.scale() <= 0));
    return needsCast
        ? new Call(kind(), "CAST($0 AS {" + kind().name() + "})", List.of(this), isNeverNull())
        : this;
  }

  /** A constant, in Pig's Java representation. */
  record Literal(TypeKind kind, @Nullable Object value) implements Expr {
    @Override
    public boolean isNeverNull() {
      return value != null;
    }
  }

  /** A reference to a column of a FROM item. */
  record Ref(FromItem source, SqlColumn column) implements Expr {
    @Override
    public TypeKind kind() {
      return column.kind();
    }

    @Override
    public boolean isNeverNull() {
      return !source.isPadded() && column.isNeverNull();
    }
  }

  /** An operator or function call. */
  record Call(TypeKind kind, String template, List<Expr> operands, boolean isNeverNull)
      implements Expr {
    public Call neverNull() {
      return new Call(kind, template, operands, true);
    }
  }

  /** A scalar subquery: the only column of a table that has at most one row. */
  record Subquery(SqlTable table) implements Expr {
    public static Subquery of(Select select, Expr value) {
      SqlTable table = SqlTable.inline("subquery", List.of(select));
      table.addColumn("", List.of(value));
      return new Subquery(table);
    }

    @Override
    public TypeKind kind() {
      return table.columns().get(0).kind();
    }

    @Override
    public boolean isNeverNull() {
      return false;
    }
  }
}
