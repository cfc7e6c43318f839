package dev.duroc.latin.bind.scope;

import com.google.common.collect.Lists;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.BoundExpression;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A bound expression, with its output field name and its source position.
 *
 * @param spread whether it is a tuple of unknown width that expands to all its fields, as {@code *}
 *     and {@code $2..} do when there is no schema
 */
public record NamedExpression(
    BoundExpression expression, @Nullable String name, Span span, boolean spread) {
  public NamedExpression(BoundExpression expression, @Nullable String name, Span span) {
    this(expression, name, span, false);
  }

  public static NamedExpression unnamed(BoundExpression expression, Span span) {
    return new NamedExpression(expression, null, span);
  }

  /** The field of a tuple at a position that is known to be valid. */
  public static NamedExpression fieldOf(BoundExpression tuple, int position, Span span) {
    Schema fields = tuple.type().fields();
    return new NamedExpression(
        new BoundExpression.FieldAccess(tuple, position),
        fields == null ? null : fields.get(position).name(),
        span);
  }

  /** Returns every field of a tuple or, if it has no schema, a single spread expression. */
  public static List<NamedExpression> fieldsOf(BoundExpression tuple, Span span) {
    Schema fields = tuple.type().fields();
    return fields == null
        ? List.of(new NamedExpression(tuple, null, span, true))
        : IntStream.range(0, fields.size()).mapToObj(i -> fieldOf(tuple, i, span)).toList();
  }

  /** Builds a tuple of the values. It has no schema if any of them is a spread expression. */
  public static BoundExpression tuple(List<NamedExpression> values) {
    if (values.stream().noneMatch(NamedExpression::spread)) {
      return BoundExpression.tuple(
          Schema.of(Lists.transform(values, NamedExpression::field)), expressions(values));
    }
    List<BoundExpression> parts =
        values.stream()
            .map(
                value ->
                    value.spread
                        ? value.expression
                        : BoundExpression.tuple(List.of(value.expression)))
            .toList();
    return BoundExpression.apply(InternalFunctions.CONCAT, PigType.TUPLE, parts);
  }

  public static List<BoundExpression> expressions(List<NamedExpression> values) {
    return values.stream().map(NamedExpression::expression).toList();
  }

  public PigType type() {
    return expression.type();
  }

  public TypeKind kind() {
    return expression.kind();
  }

  public Field field() {
    return new Field(name, type());
  }

  public NamedExpression with(BoundExpression other) {
    return new NamedExpression(other, name, span);
  }

  public NamedExpression named(@Nullable String other) {
    return new NamedExpression(expression, other, span, spread);
  }

  public NamedExpression at(Span other) {
    return new NamedExpression(expression, name, other, spread);
  }

  public boolean isNullLiteral() {
    return expression instanceof BoundExpression.Constant constant && constant.value() == null;
  }

  /** The text that the user wrote, in backticks. */
  public String quoted() {
    return "`" + span.text().replaceAll("\\s+", " ") + "`";
  }
}
