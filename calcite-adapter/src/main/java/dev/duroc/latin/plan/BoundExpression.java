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

/** A typed expression. Its operands have exactly the types that its operator takes. */
public sealed interface BoundExpression {
  PigType type();

  default List<BoundExpression> operands() {
    return List.of();
  }

  default TypeKind kind() {
    return type().kind();
  }

  /** Whether {@code test} holds for this term or any within it. */
  default boolean contains(Predicate<BoundExpression> test) {
    if (test.test(this)) {
      return true;
    }
    for (BoundExpression operand : operands()) {
      if (operand.contains(test)) {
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

  /** The tuple of the given values, without names. */
  static BoundExpression tuple(List<BoundExpression> values) {
    return tuple(Schema.of(Lists.transform(values, value -> Field.unnamed(value.type()))), values);
  }

  /** A value that is not a tuple, a bag or a map, or null of any type. */
  record Constant(@Nullable Object value, PigType type) implements BoundExpression {}

  /** A variable: the row of a relation, or the tuple of a bag. No two are equal. */
  final class Row implements BoundExpression {
    private final PigType type;
    private final LoaderLineage lineage;

    Row(PigType type, LoaderLineage lineage) {
      this.type = type;
      this.lineage = lineage;
    }

    /** The variable for each tuple of a bag. */
    public static Row in(BoundExpression bag) {
      return new Row(bag.type().element(), LoaderLineage.of(bag));
    }

    /** A variable for tuples that are made from the fields of this one. */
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

  /** A field of a tuple. Those of a tuple with no schema are bytearrays. */
  record Get(BoundExpression tuple, int position) implements BoundExpression {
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

  /** A call of a routine, or of one of the few operators that mean the same in Pig as in SQL. */
  record Apply(SqlOperator operator, PigType type, ImmutableList<BoundExpression> operands)
      implements BoundExpression {}

  /** The operand of a routine that is worked out for each tuple of a bag, called {@code row}. */
  record Each(Row row, BoundExpression body) implements BoundExpression {
    @Override
    public PigType type() {
      return body.type();
    }

    @Override
    public List<BoundExpression> operands() {
      return List.of(body);
    }
  }

  /** An aggregate function of a bag. */
  record Fold(BagAggregate function, BoundExpression bag, PigType type) implements BoundExpression {
    @Override
    public List<BoundExpression> operands() {
      return List.of(bag);
    }
  }

  /** A user's function of one bag. It may be worked out in steps, or else by {@code whole}. */
  record Algebraic(SqlOperator whole, UserFunction.Steps steps, BoundExpression bag, PigType type)
      implements BoundExpression {
    @Override
    public List<BoundExpression> operands() {
      return List.of(bag);
    }
  }

  /**
   * A field of the one row of another relation, or null if that has none.
   *
   * @param tooMany what to say if it has more
   */
  record Scalar(BoundRelation relation, int position, Diagnostic tooMany)
      implements BoundExpression {
    @Override
    public PigType type() {
      return new Get(relation.row(), position).type();
    }
  }
}
