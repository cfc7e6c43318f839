package dev.duroc.codegen;

import dev.duroc.value.Tuple;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;

/** Generates the code that builds tuples and arrays, and takes tuples apart. */
public final class Tuples {
  private Tuples() {}

  public static Value field(Value tuple, int index, Block block) {
    Value whole = tuple.as(Tuple.class, block);
    return Value.unlessNull(
        block,
        List.of(whole),
        Expressions.call(whole.content(), "get", Expressions.constant(index)));
  }

  public static Value construct(List<Value> fields, Block block) {
    Expression array = array(Object.class, fields, block);
    return Value.of(block.keep(Expressions.new_(Tuple.class, array)));
  }

  /** Fills the array a statement at a time, since it may be too long for one method. */
  static Expression array(Class<?> elementType, List<Value> elements, Block block) {
    ParameterExpression array = block.code().newVariable(elementType.arrayType());
    block.assign(
        array, Expressions.newArrayBounds(elementType, 1, Expressions.constant(elements.size())));
    for (int i = 0; i < elements.size(); i++) {
      if (!elements.get(i).isNull().equals(Logic.TRUE)) {
        Expression element = elements.get(i).as(elementType, block).content();
        block.assign(Expressions.arrayIndex(array, Expressions.constant(i)), element);
      }
    }
    return array;
  }
}
