package dev.duroc.codegen;

import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/** Builds two-valued boolean expressions, with constant folding. */
public final class BooleanExpressions {
  public static final Expression TRUE = Expressions.constant(true);
  public static final Expression FALSE = Expressions.constant(false);

  private BooleanExpressions() {}

  public static Expression not(Expression condition) {
    if (condition.equals(TRUE)) {
      return FALSE;
    }
    return condition.equals(FALSE) ? TRUE : Expressions.not(condition);
  }

  public static Expression and(Expression left, Expression right) {
    if (left.equals(FALSE) || right.equals(TRUE)) {
      return left;
    }
    return left.equals(TRUE) ? right : Expressions.andAlso(left, right);
  }

  public static Expression or(Expression left, Expression right) {
    if (left.equals(TRUE) || right.equals(FALSE)) {
      return left;
    }
    return left.equals(FALSE) ? right : Expressions.orElse(left, right);
  }

  public static Expression anyNull(List<GeneratedValue> values) {
    return values.stream().map(GeneratedValue::isNull).reduce(FALSE, BooleanExpressions::or);
  }
}
