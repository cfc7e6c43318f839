package dev.duroc.codegen;

import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;

/** Generates the code that builds tuples and arrays, and reads the fields of tuples. */
public final class TupleGenerator {
  private TupleGenerator() {}

  public static GeneratedValue field(GeneratedValue tuple, int index, CodeBlock block) {
    GeneratedValue converted = tuple.as(Tuple.class, block);
    return GeneratedValue.unlessNull(
        block,
        List.of(converted),
        Expressions.call(converted.content(), "get", Expressions.constant(index)));
  }

  public static GeneratedValue construct(List<GeneratedValue> fields, CodeBlock block) {
    Expression array = array(Object.class, fields, block);
    return GeneratedValue.of(block.toVariable(Expressions.new_(Tuple.class, array)));
  }

  /**
   * Builds an array with one statement per element, since the code may be too long for one method.
   */
  static Expression array(Class<?> elementType, List<GeneratedValue> elements, CodeBlock block) {
    ParameterExpression array = block.code().newVariable(elementType.arrayType());
    block.assign(
        array, Expressions.newArrayBounds(elementType, 1, Expressions.constant(elements.size())));
    for (int i = 0; i < elements.size(); i++) {
      if (!elements.get(i).isNull().equals(BooleanExpressions.TRUE)) {
        Expression element = elements.get(i).as(elementType, block).content();
        block.assign(Expressions.arrayIndex(array, Expressions.constant(i)), element);
      }
    }
    return array;
  }
}
