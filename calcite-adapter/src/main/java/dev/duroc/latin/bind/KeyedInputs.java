package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.PigTypeCoercion;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The inputs of a GROUP or a JOIN, with their keys cast to common types.
 *
 * @param fields the key types, named as in the first input
 * @param composite whether the whole key is a tuple of those fields
 */
record KeyedInputs(ImmutableList<BoundOperator.Keyed> inputs, Schema fields, boolean composite) {
  static KeyedInputs bind(
      Environment environment, String operator, List<Operator.Keyed> operatorInputs) {
    List<BoundRelation> relations =
        OperatorBinder.distinctInputs(
            environment, operator, Lists.transform(operatorInputs, Operator.Keyed::input));
    List<List<NamedExpression>> keys = new ArrayList<>();
    for (Operator.Keyed input : operatorInputs) {
      keys.add(keysOf(Scope.of(environment, relations.get(keys.size())), operator, input));
    }
    boolean composite = keys.get(0).size() > 1;
    // A null in a tuple key also stops keys of different inputs from matching, so expand the tuple
    // into its fields.
    List<List<NamedExpression>> parts = keys.stream().map(KeyedInputs::expandTupleKey).toList();
    if (keys.size() > 1
        && parts.stream().map(List::size).distinct().count() == 1
        && parts.get(0).size() > 1) {
      keys = parts;
      composite = true;
    }
    Schema fields = commonKeySchema(operator, operatorInputs, keys);
    ImmutableList.Builder<BoundOperator.Keyed> inputs = ImmutableList.builder();
    for (int i = 0; i < operatorInputs.size(); i++) {
      List<NamedExpression> inputKeys = keys.get(i);
      ImmutableList<BoundExpression> cast =
          IntStream.range(0, inputKeys.size())
              .mapToObj(
                  k -> PigTypeCoercion.to(fields.get(k).type(), inputKeys.get(k).expression()))
              .collect(toImmutableList());
      inputs.add(new BoundOperator.Keyed(relations.get(i), cast, operatorInputs.get(i).inner()));
    }
    return new KeyedInputs(inputs.build(), fields, composite);
  }

  private static List<NamedExpression> keysOf(Scope scope, String operator, Operator.Keyed input) {
    if (input.keys().isEmpty()) {
      return List.of(NamedExpression.unnamed(GroupBinder.ALL, input.span()));
    }
    List<NamedExpression> keys = new ExpressionBinder(scope).expand(input.keys());
    for (NamedExpression key : keys) {
      if (key.kind() == TypeKind.BAG || key.kind() == TypeKind.MAP) {
        String fix =
            key.kind() == TypeKind.BAG
                ? "FLATTEN it first"
                : "use one of its values: `" + key.span().text() + "#'key'`";
        throw TypeErrors.mismatch(
                key.kind().withArticle() + " cannot be the key of a " + operator, key.span())
            .fix(fix)
            .toException();
      }
    }
    return keys.stream().anyMatch(NamedExpression::spread)
        ? List.of(NamedExpression.unnamed(NamedExpression.tuple(keys), input.span()))
        : keys;
  }

  private static List<NamedExpression> expandTupleKey(List<NamedExpression> keys) {
    NamedExpression first = keys.get(0);
    return keys.size() == 1 && first.type().fields() != null
        ? NamedExpression.fieldsOf(first.expression(), first.span())
        : keys;
  }

  private static Schema commonKeySchema(
      String operator, List<Operator.Keyed> operatorInputs, List<List<NamedExpression>> keys) {
    List<NamedExpression> first = keys.get(0);
    for (int i = 1; i < keys.size(); i++) {
      if (keys.get(i).size() != first.size()) {
        throw TypeErrors.mismatch(
                "the inputs of this " + operator + " have different numbers of keys",
                operatorInputs.get(i).span())
            .because("this has " + keys.get(i).size() + ", and the first has " + first.size())
            .fix("give each input the same keys, in parentheses and in the same order")
            .toException();
      }
    }
    List<Field> fields = new ArrayList<>();
    for (NamedExpression key : first) {
      List<NamedExpression> column =
          keys.stream().map(inputKeys -> inputKeys.get(fields.size())).toList();
      fields.add(
          new Field(
              key.name(),
              PigTypeCoercion.common(
                  column, (one, other) -> keyTypeMismatch(operator, one, other))));
    }
    return Schema.of(fields);
  }

  private static DurocException keyTypeMismatch(
      String operator, NamedExpression one, NamedExpression other) {
    return TypeErrors.mismatch(
            "the keys of this " + operator + " have different types", other.span())
        .because(TypeErrors.typeOf(other) + ", but " + TypeErrors.typeOf(one))
        .fix(
            "declare both with one type, or cast one: `("
                + one.type()
                + ")"
                + other.span().text()
                + "`")
        .toException();
  }
}
