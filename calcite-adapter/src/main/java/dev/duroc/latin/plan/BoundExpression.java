package dev.duroc.latin.plan;

import static dev.duroc.builtin.type.PigType.BYTEARRAY;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.extension.UserFunction;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** A typed expression. Its operands have exactly the types that its operator requires. */
public sealed interface BoundExpression {
  PigType type();

  default List<BoundExpression> operands() {
    return List.of();
  }

  default TypeKind kind() {
    return type().kind();
  }

  /** Whether {@code predicate} holds for this expression or any subexpression. */
  default boolean contains(Predicate<BoundExpression> predicate) {
    if (predicate.test(this)) {
      return true;
    }
    for (BoundExpression operand : operands()) {
      if (operand.contains(predicate)) {
        return true;
      }
    }
    return false;
  }

  static BoundExpression apply(SqlOperator operator, PigType type, BoundExpression... operands) {
    return apply(operator, type, List.of(operands));
  }

  static BoundExpression apply(SqlOperator operator, PigType type, List<BoundExpression> operands) {
    return new Apply(operator, type, ImmutableList.copyOf(operands));
  }

  /** The tuple of the given values, which have the types of the schema's fields. */
  static BoundExpression tuple(Schema schema, List<BoundExpression> values) {
    return apply(
        values.isEmpty() ? InternalFunctions.TUPLE : SqlStdOperatorTable.ROW,
        PigType.tuple(schema),
        values);
  }

  /** The tuple of the given values, with unnamed fields. */
  static BoundExpression tuple(List<BoundExpression> values) {
    return tuple(Schema.of(Lists.transform(values, value -> Field.unnamed(value.type()))), values);
  }

  /** A constant of a simple type (not a tuple, bag or map), or a null of any type. */
  record Constant(@Nullable Object value, PigType type) implements BoundExpression {}

  /**
   * A variable for the current row of a relation or the current tuple of a bag. Compared by
   * identity.
   */
  final class Row implements BoundExpression {
    private final PigType type;
    private final LoaderLineage lineage;

    Row(PigType type, LoaderLineage lineage) {
      this.type = type;
      this.lineage = lineage;
    }

    /** Creates a variable that ranges over the tuples of a bag. */
    public static Row in(BoundExpression bag) {
      return new Row(bag.type().element(), LoaderLineage.of(bag));
    }

    /** Creates a variable for tuples that are built from the fields of {@code tuple}. */
    public static Row like(BoundExpression tuple) {
      return new Row(tuple.type(), LoaderLineage.of(tuple));
    }

    LoaderLineage lineage() {
      return lineage;
    }

    @Override
    public PigType type() {
      return type;
    }
  }

  /** A field of a tuple. The fields of a schemaless tuple are bytearrays. */
  record FieldAccess(BoundExpression tuple, int position) implements BoundExpression {
    @Override
    public PigType type() {
      Schema fields = tuple.type().fields();
      return fields == null ? BYTEARRAY : fields.get(position).type();
    }

    @Override
    public List<BoundExpression> operands() {
      return List.of(tuple);
    }
  }

  /**
   * A call of a Java method operator, or of one of the few operators that mean the same in Pig and
   * SQL.
   */
  record Apply(SqlOperator operator, PigType type, ImmutableList<BoundExpression> operands)
      implements BoundExpression {}

  /**
   * A lambda operand: {@code body} is evaluated for each tuple of a bag, with {@code row} bound to
   * that tuple.
   */
  record Lambda(Row row, BoundExpression body) implements BoundExpression {
    @Override
    public PigType type() {
      return body.type();
    }

    @Override
    public List<BoundExpression> operands() {
      return List.of(body);
    }
  }

  /** A built-in aggregate function applied to a bag. */
  record Aggregate(BagAggregate function, BoundExpression bag, PigType type)
      implements BoundExpression {
    @Override
    public List<BoundExpression> operands() {
      return List.of(bag);
    }
  }

  /**
   * An algebraic UDF applied to one bag. It is evaluated either by partial aggregation with {@code
   * steps}, or on the entire bag with {@code whole}.
   */
  record Algebraic(SqlOperator whole, UserFunction.Steps steps, BoundExpression bag, PigType type)
      implements BoundExpression {
    @Override
    public List<BoundExpression> operands() {
      return List.of(bag);
    }
  }

  /**
   * A field of another relation's only row, or null if that relation is empty.
   *
   * @param tooMany the error to raise if the relation has several rows
   */
  record Scalar(BoundRelation relation, int position, Diagnostic tooMany)
      implements BoundExpression {
    @Override
    public PigType type() {
      return new FieldAccess(relation.row(), position).type();
    }
  }
}
