package dev.duroc.latin.lower;

import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.INT;
import static dev.duroc.builtin.type.PigType.LONG;

import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.Lambda;
import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.plan.BoundExpression;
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

/** Lowers bound expressions to Calcite expressions over one input. */
final class ExpressionLowering {
  /** Resolves the expressions that the input provides. Returns null for any other expression. */
  interface LeafResolver {
    @Nullable RexNode find(BoundExpression expression);
  }

  private final RexBuilder rex;
  private final PigRelTypes types;
  private final LeafResolver leafResolver;

  ExpressionLowering(RexBuilder rex, LeafResolver leafResolver) {
    this.rex = rex;
    this.types = new PigRelTypes(rex.getTypeFactory());
    this.leafResolver = leafResolver;
  }

  /** Returns a copy that lowers {@code expression} to {@code value}. */
  ExpressionLowering with(BoundExpression expression, RexNode value) {
    return new ExpressionLowering(
        rex, other -> expression.equals(other) ? value : leafResolver.find(other));
  }

  List<RexNode> lower(List<BoundExpression> expressions) {
    List<RexNode> lowered = new ArrayList<>();
    for (BoundExpression expression : expressions) {
      lowered.add(lower(expression));
    }
    return lowered;
  }

  RexNode lower(BoundExpression expression) {
    RexNode leaf = leafResolver.find(expression);
    if (leaf != null) {
      return leaf;
    } else if (expression instanceof BoundExpression.Constant constant) {
      return LiteralLowering.of(rex, constant.value(), types.of(constant.type()));
    } else if (expression instanceof BoundExpression.FieldAccess fieldAccess) {
      return field(lower(fieldAccess.tuple()), fieldAccess.position());
    } else if (expression instanceof BoundExpression.Apply call) {
      return apply(call.operator(), call.type(), lower(call.operands()));
    } else if (expression instanceof BoundExpression.Lambda each) {
      return lambda(each);
    } else if (expression instanceof BoundExpression.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (expression instanceof BoundExpression.Algebraic call) {
      return lower(
          BoundExpression.apply(
              call.whole(), call.type(), BoundExpression.tuple(List.of(call.bag()))));
    }
    throw new IllegalStateException("nothing stands for " + expression);
  }

  /** Returns the columns that represent a row: one per field, or a single schemaless tuple. */
  List<RexNode> columns(BoundExpression tuple) {
    return columns(lower(tuple));
  }

  List<RexNode> columns(RexNode tuple) {
    return tuple.getType().isStruct()
        ? IntStream.range(0, tuple.getType().getFieldCount())
            .mapToObj(i -> field(tuple, i))
            .toList()
        : List.of(tuple);
  }

  /** Builds a row of {@code type} from the columns that represent it. */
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
            ContainerOperators.FIELD_AT,
            BYTEARRAY,
            List.of(tuple, lower(new BoundExpression.Constant(position, INT))));
  }

  RexNode apply(SqlOperator operator, PigType type, List<RexNode> operands) {
    return switch (operator.getKind()) {
      case AND, OR -> rex.makeCall(types.of(type), operator, RexUtil.flatten(operands, operator));
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE -> rex.makeCall(operator, operands);
      default -> rex.makeCall(types.of(type), operator, operands);
    };
  }

  private RexNode aggregate(BoundExpression.Aggregate aggregate) {
    BoundExpression bag = aggregate.bag();
    if (aggregate.function() != BagAggregate.COUNT) {
      return apply(aggregate.function().bagOperator(), aggregate.type(), List.of(lower(bag)));
    }
    // This form lets the engine see that COUNT reads only the first field.
    BoundExpression.Row row = BoundExpression.Row.in(bag);
    BoundExpression present =
        BoundExpression.apply(
            SqlStdOperatorTable.IS_NOT_NULL, BOOLEAN, new BoundExpression.FieldAccess(row, 0));
    return lower(
        BoundExpression.apply(
            ContainerOperators.SIZE,
            LONG,
            BoundExpression.apply(
                ContainerOperators.FILTER,
                bag.type(),
                bag,
                new BoundExpression.Lambda(row, present))));
  }

  /**
   * Subexpressions that do not depend on the tuple are evaluated once, outside the lambda, and
   * passed in.
   */
  private RexNode lambda(BoundExpression.Lambda lambda) {
    LoopInvariants loopInvariants = new LoopInvariants(this, List.of(lambda.row()), 1);
    RexNode tuple = rex.makeInputRef(types.of(lambda.row().type()), 0);
    RexNode body =
        new ExpressionLowering(
                rex,
                expression ->
                    expression.contains(ExpressionLowering::isRandom)
                        ? null
                        : loopInvariants.find(expression))
            .with(lambda.row(), tuple)
            .lower(lambda.body());
    return Lambda.of(rex, body, loopInvariants.values());
  }

  static boolean isRandom(BoundExpression expression) {
    return expression instanceof BoundExpression.Apply call && !call.operator().isDeterministic();
  }
}
