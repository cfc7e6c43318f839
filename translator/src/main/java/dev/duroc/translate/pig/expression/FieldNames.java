package dev.duroc.translate.pig.expression;

import dev.duroc.latin.syntax.Expression;
import java.util.List;

/** Finds the fields that a Pig expression reads. */
public final class FieldNames {
  private FieldNames() {}

  /** The names of the fields, without their prefixes or their bags. */
  public static List<String> in(Expression expression) {
    if (expression instanceof Expression.Reference field) {
      return List.of(field.name().substring(field.name().lastIndexOf(':') + 1));
    }
    return parts(expression).stream().flatMap(part -> in(part).stream()).distinct().toList();
  }

  private static List<Expression> parts(Expression expression) {
    if (expression instanceof Expression.Binary binary) {
      return List.of(binary.left(), binary.right());
    } else if (expression instanceof Expression.Bincond choice) {
      return List.of(choice.condition(), choice.then(), choice.otherwise());
    } else if (expression instanceof Expression.Call call) {
      return call.arguments();
    } else if (expression instanceof Expression.Projection projection) {
      return projection.fields();
    } else if (expression instanceof Expression.Cast cast) {
      return List.of(cast.operand());
    } else if (expression instanceof Expression.Negate negation) {
      return List.of(negation.operand());
    } else if (expression instanceof Expression.Not not) {
      return List.of(not.operand());
    } else if (expression instanceof Expression.IsNull test) {
      return List.of(test.operand());
    } else if (expression instanceof Expression.In test) {
      return List.of(test.operand());
    }
    return List.of();
  }
}
