package dev.duroc.codegen;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Primitives;
import dev.duroc.sql.function.cast.SqlCasts;
import java.io.Serializable;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Generates the values of literals. */
public final class LiteralGenerator {
  private static final int MAX_CONSTANTS = 100;

  private LiteralGenerator() {}

  /** Returns a literal's value in the Java class that represents {@code type}. */
  public static @Nullable Object value(RexLiteral literal, RelDataType type) {
    return SqlTypeUtil.isDatetime(literal.getType())
        ? SqlCasts.constant(literal)
        : literal.getValueAs(Primitives.wrap(ExpressionCompiler.classOf(type)));
  }

  static GeneratedValue compile(RexLiteral literal, ClassBuilder code) {
    Class<?> type = ExpressionCompiler.classOf(literal.getType());
    if (literal.isNull()) {
      return GeneratedValue.nullOf(type);
    }
    Object value = requireNonNull(value(literal, literal.getType()));
    // A number among the constants lets the class serve other numbers, but makes the class larger.
    if (type == boolean.class
        || ((type == int.class || type == long.class) && code.constantCount() >= MAX_CONSTANTS)) {
      return GeneratedValue.of(Expressions.constant(value, type));
    }
    Expression constant = code.constant(Primitives.wrap(type), (Serializable) value);
    return GeneratedValue.of(code.once(JavaCastGenerator.convert(constant, type, code)));
  }
}
