package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.Checks;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.expression.Coercion;
import dev.duroc.latin.bind.expression.Constants;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.Operations;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds GROUP, COGROUP and CUBE. */
final class Groups {
  /** The key of {@code GROUP ... ALL}. */
  static final Term ALL = Constants.of("all");

  /** A CUBE makes two to the power of this many rows from each. */
  private static final int MAX_CUBE_DIMENSIONS = 16;

  private Groups() {}

  /** The relation of {@code group} and one bag for each input, which is called what that is. */
  static Relation of(
      @Nullable String alias, Span span, List<Node.Keyed> inputs, Schema keys, boolean composite) {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field("group", composite ? PigType.tuple(keys) : keys.get(0).type()));
    inputs.forEach(
        keyed -> fields.add(new Field(keyed.input().alias(), PigType.bag(keyed.input().schema()))));
    return new Relation(
        alias, span, new Node.Group(ImmutableList.copyOf(inputs), composite), Schema.of(fields));
  }

  /** Repeats each row for every combination of its dimensions, and groups by those. */
  static Relation cube(
      Environment environment, Relation input, Operator.Cube cube, @Nullable String alias) {
    Span span = cube.span();
    if (input.schema() == null) {
      throw OperatorBinder.needsSchema("CUBE", input, cube.input().span());
    }
    ExpressionBinder expressions = new ExpressionBinder(Scope.of(environment, input));
    ImmutableList.Builder<Generator.Unnest> unnests = ImmutableList.builder();
    List<Value> fields = new ArrayList<>();
    Set<Term> used = new HashSet<>();
    for (Operator.Dimensions set : cube.dimensions()) {
      List<Value> dimensions = expressions.expand(set.fields());
      for (Value dimension : dimensions) {
        environment.pigRules().dimension(dimension);
        if (!used.add(dimension.term())) {
          throw Diagnostic.error(
                  ErrorCode.DUPLICATE_NAME, dimension.quoted() + " is a dimension twice")
              .at(dimension.span())
              .fix("leave this one out")
              .toException();
        }
      }
      if (!set.rollup() && dimensions.size() > MAX_CUBE_DIMENSIONS) {
        throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this CUBE has too many dimensions")
            .at(span)
            .because("the limit is " + MAX_CUBE_DIMENSIONS)
            .fix("move some into a ROLLUP")
            .toException();
      }
      Term.Row row = Term.Row.like(Value.tuple(dimensions));
      unnests.add(
          new Generator.Unnest(
              row,
              Term.apply(
                  set.rollup() ? Shapes.ROLLUP : Shapes.CUBE,
                  PigType.bag(row.type().fields()),
                  Lists.transform(dimensions, Groups::neverNull))));
      fields.addAll(Value.fieldsOf(row, span));
    }
    Schema keys = Schema.of(Lists.transform(fields, Value::field));
    Value.fieldsOf(input.row(), span).stream()
        .filter(field -> !used.contains(field.term()))
        .forEach(fields::add);
    Relation rows =
        Relation.generated(
            "cube", span, input, new Generator(unnests.build(), Value.tuple(fields)));
    ImmutableList<Term> by =
        IntStream.range(0, keys.size())
            .<Term>mapToObj(i -> new Term.Get(rows.row(), i))
            .collect(toImmutableList());
    return of(alias, span, List.of(new Node.Keyed(rows, by, false)), keys, keys.size() > 1);
  }

  /** In a cube null means every value, so one that is missing becomes {@code unknown}. */
  private static Term neverNull(Value dimension) {
    Term value = dimension.term();
    Term present = Operations.isNull(value, true);
    if (dimension.kind() == Kind.CHARARRAY || dimension.kind() == Kind.BYTEARRAY) {
      return Term.apply(
          SqlStdOperatorTable.CASE,
          value.type(),
          present,
          value,
          Coercion.to(value.type(), Constants.of("unknown")));
    }
    Diagnostic failure =
        Diagnostic.error(ErrorCode.NULL_VALUE, "a dimension of this CUBE is null")
            .at(dimension.span())
            .because(
                "null marks the totals, and "
                    + dimension.kind().withArticle()
                    + " cannot become `unknown`")
            .fix("cast it to chararray first, or FILTER out those rows");
    return Term.apply(Checks.provided(failure), value.type(), value, present);
  }
}
