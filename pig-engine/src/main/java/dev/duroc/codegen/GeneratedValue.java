package dev.duroc.codegen;

import com.google.common.base.Defaults;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A nullable value in generated code. Both components are variables or constants, so they can be
 * used any number of times.
 *
 * <p>A primitive, a {@link Slice} or a {@link MutableDecimal} has a null flag, and its content is
 * undefined while the flag is set. For any other class, the content is null exactly when the value
 * is.
 */
public record GeneratedValue(Expression isNull, Expression content) {
  private static final Expression NULL = Expressions.constant(null);

  /** A value that is never null. */
  public static GeneratedValue of(Expression content) {
    return new GeneratedValue(BooleanExpressions.FALSE, content);
  }

  /** The value of a variable that may hold null. */
  public static GeneratedValue ofObject(Expression variable) {
    return new GeneratedValue(Expressions.equal(variable, NULL), variable);
  }

  public static GeneratedValue nullOf(Class<?> type) {
    return new GeneratedValue(
        BooleanExpressions.TRUE,
        type.isPrimitive()
            ? Expressions.constant(Defaults.defaultValue(type), type)
            : Expressions.convert_(NULL, type));
  }

  /** The value of {@code expression}, which is not evaluated if any of {@code operands} is null. */
  public static GeneratedValue unlessNull(
      CodeBlock block, List<GeneratedValue> operands, Expression expression) {
    Expression anyNull = BooleanExpressions.anyNull(operands);
    Class<?> type = (Class<?>) expression.getType();
    if (anyNull.equals(BooleanExpressions.TRUE)) {
      return nullOf(type);
    } else if (anyNull.equals(BooleanExpressions.FALSE)) {
      return hasNullFlag(type)
          ? of(block.toVariable(expression))
          : ofObject(block.toVariable(expression));
    }
    ParameterExpression content = block.code().newVariable(type);
    if (hasNullFlag(type)) {
      Expression isNull = block.toVariable(anyNull);
      block.when(BooleanExpressions.not(isNull)).assign(content, expression);
      return new GeneratedValue(isNull, content);
    }
    CodeBlock.Branches branches = block.branch(anyNull);
    branches.then().assign(content, NULL);
    branches.otherwise().assign(content, expression);
    return ofObject(content);
  }

  static boolean hasNullFlag(Class<?> type) {
    return type.isPrimitive() || type == Slice.class || type == MutableDecimal.class;
  }

  public Class<?> type() {
    return (Class<?>) content.getType();
  }

  /** Whether this boolean is true, rather than false or null. */
  public Expression isTrue() {
    return BooleanExpressions.and(BooleanExpressions.not(isNull), content);
  }

  public Expression isFalse() {
    return BooleanExpressions.and(BooleanExpressions.not(isNull), BooleanExpressions.not(content));
  }

  /**
   * Converts this value to the representation of a SQL type. A string held in a slice stays a
   * slice.
   */
  public GeneratedValue asType(RelDataType target, CodeBlock block) {
    Class<?> targetClass = ExpressionCompiler.classOf(target);
    return type() == MutableDecimal.class && targetClass == BigDecimal.class
        ? this
        : asClassOrSlice(targetClass, block);
  }

  /**
   * Converts this value to the form in which a writer accepts {@code target}: a primitive, a slice
   * or an object.
   */
  public GeneratedValue forWriting(Class<?> target, CodeBlock block) {
    GeneratedValue value = asClassOrSlice(target, block);
    return value.as(target == String.class ? Slice.class : target, block);
  }

  private GeneratedValue asClassOrSlice(Class<?> target, CodeBlock block) {
    return type() == Slice.class && target == String.class ? this : as(target, block);
  }

  /**
   * Converts this value to another Java class by widening, boxing, unboxing, casting, encoding or
   * decoding it.
   */
  public GeneratedValue as(Class<?> target, CodeBlock block) {
    if (type() == target) {
      return this;
    } else if (isNull.equals(BooleanExpressions.TRUE)) {
      return nullOf(target);
    }
    return block.memoize(
        List.of(this, target),
        () ->
            unlessNull(
                block, List.of(this), JavaCastGenerator.convert(content, target, block.code())));
  }
}
