package dev.duroc.latin.bind.expression;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.LoaderLineage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Inserts casts, and finds the common type of values. */
public final class PigTypeCoercion {
  private PigTypeCoercion() {}

  /** Casts an expression to {@code type}. The cast must be one that {@link PigCasts#allows}. */
  public static BoundExpression to(PigType type, BoundExpression expression) {
    if (expression.type().equals(type)) {
      return expression;
    } else if (expression instanceof BoundExpression.Constant constant) {
      Object value = constant.value();
      if (value == null) {
        return new BoundExpression.Constant(null, type);
      } else if (value instanceof Number && type.kind().isNumber()) {
        return new BoundExpression.Constant(PigCasts.toNumber(type.kind(), value), type);
      }
    }
    Schema fields = type.fields();
    if (fields != null
        && type.is(TypeKind.TUPLE)
        && expression instanceof BoundExpression.Apply row
        && row.operator().equals(SqlStdOperatorTable.ROW)
        && row.operands().size() == fields.size()) {
      return BoundExpression.tuple(
          fields,
          IntStream.range(0, fields.size())
              .mapToObj(i -> to(fields.get(i).type(), row.operands().get(i)))
              .toList());
    }
    return BoundExpression.apply(castOperator(expression, type), type, expression);
  }

  /** Chooses the cast operator. A bytearray is cast by the loader that produced it. */
  private static JavaMethodOperator castOperator(BoundExpression expression, PigType type) {
    JavaMethodOperator plain = PigCasts.operator(expression.type(), type);
    LoaderLineage lineage = LoaderLineage.of(expression);
    if (plain.equals(PigCasts.RETYPE) || lineage.casters().isEmpty()) {
      return plain;
    } else if (lineage.text() || lineage.casters().size() > 1) {
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH,
              "cannot tell how to cast a bytearray to " + type.kind().withArticle())
          .because("it may come from any of several loaders, which write values differently")
          .fix("give the field its type in each LOAD, with AS")
          .toException();
    }
    return lineage.casters().values().asList().get(0).to().apply(type);
  }

  /**
   * Casts an expression to a type kind. A tuple, bag or map that is already of that kind keeps its
   * schema.
   */
  public static BoundExpression to(TypeKind kind, BoundExpression expression) {
    return expression.kind() == kind ? expression : to(PigType.of(kind), expression);
  }

  /** Binds an explicit cast, and rejects it if it is not allowed. */
  static NamedExpression explicit(PigType type, NamedExpression value) {
    if (!PigCasts.allows(value.type(), type)) {
      throw TypeErrors.impossibleCast(value, type);
    }
    return value.with(to(type, value.expression()));
  }

  /**
   * Returns the common type of two types: numbers widen, a bytearray takes the other type, and
   * tuples, bags and maps are unified field by field, keeping the field names of the first.
   */
  public static Optional<PigType> common(PigType left, PigType right) {
    if (left.is(TypeKind.BYTEARRAY) || right.is(TypeKind.BYTEARRAY)) {
      return Optional.of(left.is(TypeKind.BYTEARRAY) ? right : left);
    } else if (left.kind().isNumber() && right.kind().isNumber()) {
      return Optional.of(left.kind().compareTo(right.kind()) >= 0 ? left : right);
    } else if (left.kind() != right.kind()) {
      return Optional.empty();
    }
    Schema first = left.contents();
    Schema second = right.contents();
    if (first == null || second == null) {
      return Optional.of(left);
    } else if (first.size() != second.size()) {
      return Optional.empty();
    }
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < first.size(); i++) {
      common(first.get(i).type(), second.get(i).type())
          .map(first.get(i)::withType)
          .ifPresent(fields::add);
    }
    return fields.size() == first.size()
        ? Optional.of(new PigType(left.kind(), Schema.of(fields)))
        : Optional.empty();
  }

  /**
   * Returns the common type of all the values. {@code mismatch} builds the error for the first
   * incompatible one.
   */
  public static PigType common(
      List<NamedExpression> values,
      BiFunction<NamedExpression, NamedExpression, DurocException> mismatch) {
    NamedExpression typed = values.get(0);
    PigType type = typed.type();
    for (NamedExpression value : values) {
      NamedExpression other = typed;
      type = common(type, value.type()).orElseThrow(() -> mismatch.apply(other, value));
      typed = typed.kind() == TypeKind.BYTEARRAY ? value : typed;
    }
    return type;
  }
}
