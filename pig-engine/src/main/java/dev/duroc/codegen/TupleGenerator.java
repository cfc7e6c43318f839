package dev.duroc.codegen;

import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;

/** Generates the code that builds tuples and arrays, and takes tuples apart. */
public final class TupleGenerator {
  private TupleGenerator() {}

  public static GeneratedValue field(GeneratedValue tuple, int index, CodeBlock block) {
    GeneratedValue whole = tuple.as(Tuple.class, block);
    return GeneratedValue.unlessNull(
        block,
        List.of(whole),
        Expressions.call(whole.content(), "get", Expressions.constant(index)));
  }

  public static GeneratedValue construct(List<GeneratedValue> fields, CodeBlock block) {
    Expression array = array(Object.class, fields, block);
    return GeneratedValue.of(block.keep(Expressions.new_(Tuple.class, array)));
  }

  /** Fills the array a statement at a time, since it may be too long for one method. */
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
