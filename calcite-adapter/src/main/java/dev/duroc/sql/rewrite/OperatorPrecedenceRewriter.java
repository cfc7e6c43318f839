package dev.duroc.sql.rewrite;

import com.google.common.collect.ImmutableMap;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.parse.QueryText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Regroups a run of arithmetic by PostgreSQL's precedence. Calcite binds {@code ||} as tightly as
 * {@code *}, and sees each operator that it lacks as the {@code &} that {@code Respelling} gave it.
 */
final class OperatorPrecedenceRewriter {
  private static final ImmutableMap<String, Integer> PRECEDENCE =
      ImmutableMap.<String, Integer>builder()
          .put("^", 3)
          .put("*", 2)
          .put("/", 2)
          .put("%", 2)
          .put("+", 1)
          .put("-", 1)
          .put("||", 0)
          .put("&", 0)
          .put("|", 0)
          .put("#", 0)
          .put("<<", 0)
          .put(">>", 0)
          .buildOrThrow();

  private final QueryText text;
  private final UnaryOperator<SqlNode> rewriter;
  private final Deque<SqlNode> operands = new ArrayDeque<>();
  private final Deque<String> operators = new ArrayDeque<>();

  private OperatorPrecedenceRewriter(QueryText text, UnaryOperator<SqlNode> rewriter) {
    this.text = text;
    this.rewriter = rewriter;
  }

  static boolean isRun(SqlNode node) {
    return node instanceof SqlCall call
        && call.getOperator() instanceof SqlBinaryOperator operator
        && PRECEDENCE.containsKey(operator.getName());
  }

  /** The run as calls of functions, with each of its operands rewritten. */
  static SqlNode regroup(SqlCall run, QueryText text, UnaryOperator<SqlNode> rewriter) {
    OperatorPrecedenceRewriter operatorPrecedenceRewriter =
        new OperatorPrecedenceRewriter(text, rewriter);
    operatorPrecedenceRewriter.addRun(run);
    operatorPrecedenceRewriter.applyDownTo(0);
    SqlCall whole = (SqlCall) operatorPrecedenceRewriter.operands.pop();
    return whole.getOperator().createCall(run.getParserPosition(), whole.getOperandList());
  }

  private void addRun(SqlCall run) {
    add(run.operand(0));
    String name = run.getOperator().getName();
    String operator = name.equals("&") ? text.tokenBefore(run.operand(1)).text() : name;
    applyDownTo(precedence(operator));
    operators.push(operator);
    add(run.operand(1));
  }

  private void add(SqlNode operand) {
    if (isRun(operand) && !text.isInParentheses((SqlCall) operand)) {
      addRun((SqlCall) operand);
    } else {
      operands.push(rewriter.apply(operand));
    }
  }

  private void applyDownTo(int precedence) {
    while (!operators.isEmpty() && precedence(operators.getFirst()) >= precedence) {
      SqlNode right = operands.pop();
      List<SqlNode> sides = List.of(operands.pop(), right);
      operands.push(
          ScalarFunction.named(operators.pop()).createCall(SqlParserPos.sum(sides), sides));
    }
  }

  private static int precedence(String operator) {
    return PRECEDENCE.getOrDefault(operator, 0);
  }
}
