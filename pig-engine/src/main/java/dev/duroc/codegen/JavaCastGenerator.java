package dev.duroc.codegen;

import com.google.common.primitives.Primitives;
import dev.duroc.row.MutableDecimal;
import dev.duroc.row.Slice;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;

/**
 * Generates the conversion of a non-null value from one Java class to another, without changing its
 * meaning.
 */
final class JavaCastGenerator {
  private JavaCastGenerator() {}

  static Expression convert(Expression content, Class<?> target, ClassBuilder code) {
    Class<?> source = (Class<?>) content.getType();
    if (source == target) {
      return content;
    } else if (source == Slice.class) {
      return convert(Expressions.call(content, "toString"), target, code);
    } else if (source == MutableDecimal.class) {
      return convert(Expressions.call(content, "toBigDecimal"), target, code);
    } else if (target == MutableDecimal.class) {
      Expression decimal = code.newObject(MutableDecimal.class);
      return source == int.class || source == long.class
          ? Expressions.call(
              decimal, "set", Expressions.convert_(content, long.class), Expressions.constant(0))
          : Expressions.call(decimal, "set", convert(content, BigDecimal.class, code));
    } else if (target == Slice.class) {
      Expression text = convert(content, String.class, code);
      return Expressions.call(code.newObject(Slice.class), "encode", text);
    } else if (Primitives.isWrapperType(target) && source != Object.class) {
      return box(convert(content, Primitives.unwrap(target), code));
    } else if (target.isPrimitive()) {
      return source.isPrimitive() ? Expressions.convert_(content, target) : unbox(content, target);
    } else if (isBigNumber(target) && (source == int.class || source == long.class)) {
      return Expressions.call(target, "valueOf", Expressions.convert_(content, long.class));
    } else if (target == BigDecimal.class && source == BigInteger.class) {
      return Expressions.new_(BigDecimal.class, content);
    }
    return Expressions.convert_(source.isPrimitive() ? box(content) : content, target);
  }

  private static boolean isBigNumber(Class<?> type) {
    return type == BigDecimal.class || type == BigInteger.class;
  }

  private static Expression box(Expression primitive) {
    return Expressions.call(Primitives.wrap((Class<?>) primitive.getType()), "valueOf", primitive);
  }

  private static Expression unbox(Expression object, Class<?> primitive) {
    Class<?> box = primitive == boolean.class ? Boolean.class : Number.class;
    return Expressions.call(Expressions.convert_(object, box), primitive.getName() + "Value");
  }
}
