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
 * Regroups a chain of binary operators by PostgreSQL's precedence. Calcite binds {@code ||} as
 * tightly as {@code *}, and sees each operator that it lacks as the {@code &} that {@code
 * TokenRewriter} substituted.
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

  static boolean isChain(SqlNode node) {
    return node instanceof SqlCall call
        && call.getOperator() instanceof SqlBinaryOperator operator
        && PRECEDENCE.containsKey(operator.getName());
  }

  /** Converts a chain to function calls, and rewrites each of its operands. */
  static SqlNode regroup(SqlCall chain, QueryText text, UnaryOperator<SqlNode> rewriter) {
    OperatorPrecedenceRewriter state = new OperatorPrecedenceRewriter(text, rewriter);
    state.addChain(chain);
    state.reduceDownTo(0);
    SqlCall root = (SqlCall) state.operands.pop();
    return root.getOperator().createCall(chain.getParserPosition(), root.getOperandList());
  }

  private void addChain(SqlCall chain) {
    add(chain.operand(0));
    String name = chain.getOperator().getName();
    String operator = name.equals("&") ? text.tokenBefore(chain.operand(1)).text() : name;
    reduceDownTo(precedence(operator));
    operators.push(operator);
    add(chain.operand(1));
  }

  private void add(SqlNode operand) {
    if (isChain(operand) && !text.isInParentheses((SqlCall) operand)) {
      addChain((SqlCall) operand);
    } else {
      operands.push(rewriter.apply(operand));
    }
  }

  private void reduceDownTo(int precedence) {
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
