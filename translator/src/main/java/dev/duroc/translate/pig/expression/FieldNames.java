package dev.duroc.translate.pig.expression;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the fields that a Pig expression reads. */
public final class FieldNames {
  private FieldNames() {}

  /** The names of the fields, without their prefixes or their bags. */
  public static List<String> in(Expression expression) {
    return namesOf(subexpressions(expression));
  }

  /** The names of the fields whose NULLs an expression does not replace, as COALESCE does. */
  static List<String> passingNulls(Expression expression) {
    return namesOf(
        Streams.stream(
            Traverser.<Expression>forTree(part -> replacesNull(part) ? List.of() : parts(part))
                .depthFirstPreOrder(expression)));
  }

  private static boolean replacesNull(Expression expression) {
    return expression instanceof Expression.Bincond choice
        && choice.then() instanceof Expression.Literal fallback
        && fallback.value() != null
        && choice
            .condition()
            .equals(new Expression.IsNull(Span.NOWHERE, choice.otherwise(), false));
  }

  private static List<String> namesOf(Stream<Expression> parts) {
    return parts
        .filter(Expression.Reference.class::isInstance)
        .map(field -> ((Expression.Reference) field).name())
        .map(name -> name.substring(name.lastIndexOf(':') + 1))
        .distinct()
        .toList();
  }

  /** An expression and its parts, other than the bags that it projects. */
  static Stream<Expression> subexpressions(Expression expression) {
    return Stream.concat(
        Stream.of(expression), parts(expression).stream().flatMap(FieldNames::subexpressions));
  }

  private static List<Expression> parts(Expression expression) {
    if (expression instanceof Expression.Binary binary) {
      return List.of(binary.left(), binary.right());
    } else if (expression instanceof Expression.Bincond choice) {
      return List.of(choice.condition(), choice.then(), choice.otherwise());
    } else if (expression instanceof Expression.Case choice) {
      return Stream.concat(
              choice.branches().stream().flatMap(when -> Stream.of(when.test(), when.result())),
              Stream.of(choice.subject(), choice.otherwise()).filter(Objects::nonNull))
          .toList();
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
