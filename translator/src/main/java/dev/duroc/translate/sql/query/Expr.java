package dev.duroc.translate.sql.query;

import static java.util.stream.Collectors.joining;

import dev.duroc.builtin.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An expression of SQL. Its kind is the type of Pig's that its type in SQL stands for. */
public sealed interface Expr {
  TypeKind kind();

  /** False where it may be null, and where there is no telling. */
  boolean isNeverNull();

  default boolean isText() {
    return kind() == TypeKind.CHARARRAY || kind() == TypeKind.BYTEARRAY;
  }

  /** A template, as {@link SqlForm} describes them, with its operands. */
  static Form of(TypeKind kind, String template, Expr... operands) {
    return new Form(kind, template, List.of(operands), false);
  }

  static Form test(String template, Expr... operands) {
    return of(TypeKind.BOOLEAN, template, operands);
  }

  /** Any number of operands, with a separator such as {@code " AND "} between them. */
  static Expr joined(TypeKind kind, String separator, List<Expr> operands) {
    String template =
        IntStream.range(0, operands.size()).mapToObj(i -> "$" + i).collect(joining(separator));
    return operands.size() == 1
        ? operands.get(0)
        : new Form(kind, template, List.copyOf(operands), false);
  }

  static Expr all(List<Expr> conditions) {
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

  /** The same value, with a cast if it is a literal that SQL would take for another type. */
  default Expr typed() {
    boolean mistaken =
        this instanceof Literal literal
            && (literal.value() == null
                || Set.of(TypeKind.LONG, TypeKind.DOUBLE, TypeKind.BIGINTEGER).contains(kind())
                || (literal.value() instanceof BigDecimal decimal && decimal.scale() <= 0));
    return mistaken
        ? new Form(kind(), "CAST($0 AS {" + kind().name() + "})", List.of(this), isNeverNull())
        : this;
  }

  /** A constant, held as Pig holds it. */
  record Literal(TypeKind kind, @Nullable Object value) implements Expr {
    @Override
    public boolean isNeverNull() {
      return value != null;
    }
  }

  /** A column of one table in a FROM. */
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

  /** An operator or a call. */
  record Form(TypeKind kind, String template, List<Expr> operands, boolean isNeverNull)
      implements Expr {
    public Form neverNull() {
      return new Form(kind, template, operands, true);
    }
  }

  /** The one column of a table that has at most one row. */
  record Subquery(SqlTable table) implements Expr {
    public static Subquery of(Select select, Expr value) {
      SqlTable table = SqlTable.inline("subquery", List.of(select));
      table.show("", List.of(value));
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
