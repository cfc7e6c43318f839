package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.algebra.Containers;
import dev.duroc.algebra.Lambda;
import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Lowers terms to Calcite's expressions over one input. */
final class Terms {
  /** Says what stands for the terms that come from the input, and null for any other. */
  interface Leaves {
    @Nullable RexNode find(Term term);
  }

  private final RexBuilder rex;
  private final RelTypes types;
  private final Leaves leaves;

  Terms(RexBuilder rex, Leaves leaves) {
    this.rex = rex;
    this.types = new RelTypes(rex.getTypeFactory());
    this.leaves = leaves;
  }

  /** The same, where {@code term} stands for {@code value}. */
  Terms with(Term term, RexNode value) {
    return new Terms(rex, other -> term.equals(other) ? value : leaves.find(other));
  }

  List<RexNode> lower(List<Term> terms) {
    List<RexNode> lowered = new ArrayList<>();
    for (Term term : terms) {
      lowered.add(lower(term));
    }
    return lowered;
  }

  RexNode lower(Term term) {
    RexNode leaf = leaves.find(term);
    if (leaf != null) {
      return leaf;
    } else if (term instanceof Term.Constant constant) {
      return Literals.of(rex, constant.value(), types.of(constant.type()));
    } else if (term instanceof Term.Get get) {
      return field(lower(get.tuple()), get.position());
    } else if (term instanceof Term.Apply call) {
      return apply(call.operator(), call.type(), lower(call.operands()));
    } else if (term instanceof Term.Each each) {
      return lambda(each);
    } else if (term instanceof Term.Fold fold) {
      return fold(fold);
    } else if (term instanceof Term.Algebraic call) {
      return lower(Term.apply(call.whole(), call.type(), Term.tuple(List.of(call.bag()))));
    }
    throw new IllegalStateException("nothing stands for " + term);
  }

  /** The columns that a relation holds a row in: its fields, or the one open tuple. */
  List<RexNode> columns(Term tuple) {
    return columns(lower(tuple));
  }

  List<RexNode> columns(RexNode tuple) {
    return tuple.getType().isStruct()
        ? IntStream.range(0, tuple.getType().getFieldCount())
            .mapToObj(i -> field(tuple, i))
            .toList()
        : List.of(tuple);
  }

  /** The row of {@code type} that such columns hold. */
  RexNode row(PigType type, List<? extends RexNode> columns) {
    return type.fields() == null
        ? columns.get(0)
        : rex.makeCall(types.of(type), SqlStdOperatorTable.ROW, List.copyOf(columns));
  }

  RexNode field(RexNode tuple, int position) {
    if (tuple.isA(SqlKind.ROW)) {
      return ((RexCall) tuple).getOperands().get(position);
    }
    return tuple.getType().isStruct()
        ? rex.makeFieldAccess(tuple, position)
        : apply(
            Containers.FIELD_AT,
            BYTEARRAY,
            List.of(tuple, lower(new Term.Constant(position, INT))));
  }

  RexNode apply(SqlOperator operator, PigType type, List<RexNode> operands) {
    return switch (operator.getKind()) {
      case AND, OR -> rex.makeCall(types.of(type), operator, RexUtil.flatten(operands, operator));
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE -> rex.makeCall(operator, operands);
      default -> rex.makeCall(types.of(type), operator, operands);
    };
  }

  private RexNode fold(Term.Fold fold) {
    Term bag = fold.bag();
    if (fold.function() != Aggregation.COUNT) {
      return apply(fold.function().overBag(), fold.type(), List.of(lower(bag)));
    }
    // Said this way, the engine sees that COUNT reads only the first field.
    Term.Row row = Term.Row.in(bag);
    Term present = Term.apply(SqlStdOperatorTable.IS_NOT_NULL, BOOLEAN, new Term.Get(row, 0));
    return lower(
        Term.apply(
            Containers.SIZE,
            LONG,
            Term.apply(Containers.FILTER, bag.type(), bag, new Term.Each(row, present))));
  }

  /** Whatever does not depend on the tuple is worked out once, outside, and passed in. */
  private RexNode lambda(Term.Each each) {
    Captures captures = new Captures(this, List.of(each.row()), 1);
    RexNode tuple = rex.makeInputRef(types.of(each.row().type()), 0);
    RexNode body =
        new Terms(rex, term -> term.contains(Terms::isRandom) ? null : captures.find(term))
            .with(each.row(), tuple)
            .lower(each.body());
    return Lambda.of(rex, body, captures.values());
  }

  static boolean isRandom(Term term) {
    return term instanceof Term.Apply call && !call.operator().isDeterministic();
  }
}
