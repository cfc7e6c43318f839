package dev.duroc.latin.plan;

import static dev.duroc.builtin.type.PigType.BYTEARRAY;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.extension.UserFunction;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** A typed expression. Its operands have exactly the types that its operator takes. */
public sealed interface Term {
  PigType type();

  default List<Term> operands() {
    return List.of();
  }

  default Kind kind() {
    return type().kind();
  }

  /** Whether {@code test} holds for this term or any within it. */
  default boolean contains(Predicate<Term> test) {
    if (test.test(this)) {
      return true;
    }
    for (Term operand : operands()) {
      if (operand.contains(test)) {
        return true;
      }
    }
    return false;
  }

  static Term apply(SqlOperator operator, PigType type, Term... operands) {
    return apply(operator, type, List.of(operands));
  }

  static Term apply(SqlOperator operator, PigType type, List<Term> operands) {
    return new Apply(operator, type, ImmutableList.copyOf(operands));
  }

  /** The tuple of the given values, which have the types of the schema's fields. */
  static Term tuple(Schema schema, List<Term> values) {
    return apply(
        values.isEmpty() ? Shapes.TUPLE : SqlStdOperatorTable.ROW, PigType.tuple(schema), values);
  }

  /** The tuple of the given values, without names. */
  static Term tuple(List<Term> values) {
    return tuple(Schema.of(Lists.transform(values, value -> Field.unnamed(value.type()))), values);
  }

  /** A value that is not a tuple, a bag or a map, or null of any type. */
  record Constant(@Nullable Object value, PigType type) implements Term {}

  /** A variable: the row of a relation, or the tuple of a bag. No two are equal. */
  final class Row implements Term {
    private final PigType type;
    private final Lineage lineage;

    Row(PigType type, Lineage lineage) {
      this.type = type;
      this.lineage = lineage;
    }

    /** The variable for each tuple of a bag. */
    public static Row in(Term bag) {
      return new Row(bag.type().element(), Lineage.of(bag));
    }

    /** A variable for tuples that are made from the fields of this one. */
    public static Row like(Term tuple) {
      return new Row(tuple.type(), Lineage.of(tuple));
    }

    Lineage lineage() {
      return lineage;
    }

    @Override
    public PigType type() {
      return type;
    }
  }

  /** A field of a tuple. Those of a tuple with no schema are bytearrays. */
  record Get(Term tuple, int position) implements Term {
    @Override
    public PigType type() {
      Schema fields = tuple.type().fields();
      return fields == null ? BYTEARRAY : fields.get(position).type();
    }

    @Override
    public List<Term> operands() {
      return List.of(tuple);
    }
  }

  /** A call of a routine, or of one of the few operators that mean the same in Pig as in SQL. */
  record Apply(SqlOperator operator, PigType type, ImmutableList<Term> operands) implements Term {}

  /** The operand of a routine that is worked out for each tuple of a bag, called {@code row}. */
  record Each(Row row, Term body) implements Term {
    @Override
    public PigType type() {
      return body.type();
    }

    @Override
    public List<Term> operands() {
      return List.of(body);
    }
  }

  /** An aggregate function of a bag. */
  record Fold(Aggregation function, Term bag, PigType type) implements Term {
    @Override
    public List<Term> operands() {
      return List.of(bag);
    }
  }

  /** A user's function of one bag. It may be worked out in steps, or else by {@code whole}. */
  record Algebraic(SqlOperator whole, UserFunction.Steps steps, Term bag, PigType type)
      implements Term {
    @Override
    public List<Term> operands() {
      return List.of(bag);
    }
  }

  /**
   * A field of the one row of another relation, or null if that has none.
   *
   * @param tooMany what to say if it has more
   */
  record Scalar(Relation relation, int position, Diagnostic tooMany) implements Term {
    @Override
    public PigType type() {
      return new Get(relation.row(), position).type();
    }
  }
}
