package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.expression.LiteralBinder;
import dev.duroc.latin.bind.expression.PigTypeCoercion;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds UNION, by position or by name. Each input is first converted to the result schema. */
record UnionBinder(Operator.Union union, List<BoundRelation> inputs) {
  BoundRelation bind(@Nullable String alias) {
    Schema schema = union.onSchema() ? byName() : byPosition();
    ImmutableList<BoundRelation> conformed =
        inputs.stream().map(input -> conform(input, schema)).collect(toImmutableList());
    return new BoundRelation(alias, union.span(), new BoundOperator.Union(conformed), schema);
  }

  /**
   * Merges the schemas by position. If the inputs differ in width, or any has no schema, the result
   * has no schema.
   */
  private @Nullable Schema byPosition() {
    Schema first = inputs.get(0).schema();
    if (first == null
        || inputs.stream()
            .map(BoundRelation::schema)
            .anyMatch(schema -> schema == null || schema.size() != first.size())) {
      return null;
    }
    List<Field> fields = new ArrayList<>(first.fields());
    for (int i = 1; i < inputs.size(); i++) {
      Schema schema = requireNonNull(inputs.get(i).schema());
      for (int position = 0; position < fields.size(); position++) {
        fields.set(position, merge(fields.get(position), schema.get(position), i, position));
      }
    }
    return Schema.of(fields);
  }

  private Schema byName() {
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Schema schema = inputs.get(i).schema();
      Span span = union.inputs().get(i).span();
      if (schema == null) {
        throw OperatorBinder.needsSchema("UNION ONSCHEMA", inputs.get(i), span);
      } else if (schema.names().size() < schema.size()) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT, "UNION ONSCHEMA needs a name for every field")
            .at(span)
            .because(inputs.get(i).describe())
            .fix("name each with `AS` where it is generated")
            .toException();
      }
      Schema before = Schema.of(fields);
      for (Field field : schema.fields()) {
        OptionalInt position = match(before, field, span);
        if (position.isPresent()
            && match(schema, before.get(position.getAsInt()), span).stream()
                .anyMatch(back -> schema.get(back).equals(field))) {
          fields.set(
              position.getAsInt(),
              merge(before.get(position.getAsInt()), field, i, position.getAsInt()));
        } else {
          fields.add(field);
        }
      }
    }
    return Schema.of(fields);
  }

  /**
   * Finds a field's position in a schema, by its exact name or by that name with a prefix added or
   * removed.
   */
  private static OptionalInt match(Schema schema, Field field, Span span) {
    String name = requireNonNull(field.name());
    List<Integer> found = schema.find(name);
    if (found.isEmpty()) {
      found =
          IntStream.range(0, schema.size())
              .filter(i -> name.endsWith("::" + schema.get(i).name()))
              .boxed()
              .toList();
    }
    if (found.size() > 1) {
      throw NameErrors.ambiguous(name, found, schema, "this UNION ONSCHEMA", span);
    }
    return found.stream().mapToInt(Integer::intValue).findFirst();
  }

  private Field merge(Field first, Field other, int input, int position) {
    String name = first.name();
    if (name == null || name.endsWith("::" + other.name())) {
      name = other.name();
    }
    PigType left = first.type();
    PigType right = other.type();
    if (left.kind() == right.kind()
        && left.kind().isComplex()
        && !PigCasts.sameShape(left, right)) {
      // Pig does not widen types inside a tuple, bag or map. It drops the inner schema instead.
      return new Field(name, left.is(TypeKind.BAG) ? PigType.bag(null) : PigType.of(left.kind()));
    }
    String label = name == null || !union.onSchema() ? "$" + position : name;
    return new Field(
        name,
        PigTypeCoercion.common(left, right)
            .orElseThrow(
                () ->
                    TypeErrors.mismatch(
                            "the inputs of this UNION disagree on the type of `" + label + "`",
                            union.inputs().get(input).span())
                        .because(
                            "it is "
                                + right.kind().withArticle()
                                + " here, and "
                                + left.kind().withArticle()
                                + " before")
                        .fix(
                            union.onSchema()
                                ? "cast one of them first"
                                : "cast one of them first, or match fields by name with `UNION ONSCHEMA`")
                        .toException()));
  }

  private BoundRelation conform(BoundRelation input, @Nullable Schema schema) {
    Schema inputSchema = input.schema();
    if (inputSchema == null || inputSchema.equals(schema)) {
      return input;
    }
    Span span = union.span();
    if (schema == null) {
      return BoundRelation.generated(
          null,
          span,
          input,
          BoundGenerate.of(
              BoundExpression.apply(
                  InternalFunctions.TUPLE,
                  PigType.TUPLE,
                  NamedExpression.expressions(NamedExpression.fieldsOf(input.row(), span)))));
    }
    List<BoundExpression> values = new ArrayList<>();
    for (Field field : schema.fields()) {
      OptionalInt position =
          union.onSchema() ? match(inputSchema, field, span) : OptionalInt.of(values.size());
      values.add(
          PigTypeCoercion.to(
              field.type(),
              position.isPresent()
                  ? new BoundExpression.FieldAccess(input.row(), position.getAsInt())
                  : LiteralBinder.of(null)));
    }
    return BoundRelation.generated(
        null, span, input, BoundGenerate.of(BoundExpression.tuple(schema, values)));
  }
}
