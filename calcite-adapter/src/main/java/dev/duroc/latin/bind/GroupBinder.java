package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.InternalFunctions;
import dev.duroc.builtin.RuntimeChecks;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.expression.LiteralBinder;
import dev.duroc.latin.bind.expression.OperationBinder;
import dev.duroc.latin.bind.expression.PigTypeCoercion;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Binds GROUP, COGROUP and CUBE. */
final class GroupBinder {
  /** The key of {@code GROUP ... ALL}. */
  static final BoundExpression ALL = LiteralBinder.of("all");

  /** The limit on dimensions, since a CUBE of n dimensions produces 2^n rows per input row. */
  private static final int MAX_CUBE_DIMENSIONS = 16;

  private GroupBinder() {}

  /**
   * Builds a grouped relation: the field {@code group}, then one bag per input, named after that
   * input.
   */
  static BoundRelation of(
      @Nullable String alias,
      Span span,
      List<BoundOperator.Keyed> inputs,
      Schema keys,
      boolean composite) {
    List<Field> fields = new ArrayList<>();
    fields.add(new Field("group", composite ? PigType.tuple(keys) : keys.get(0).type()));
    inputs.forEach(
        keyed -> fields.add(new Field(keyed.input().alias(), PigType.bag(keyed.input().schema()))));
    return new BoundRelation(
        alias,
        span,
        new BoundOperator.Group(ImmutableList.copyOf(inputs), composite),
        Schema.of(fields));
  }

  /**
   * Binds CUBE: repeats each row for every combination of its dimensions, then groups by the
   * dimensions.
   */
  static BoundRelation cube(
      Environment environment, BoundRelation input, Operator.Cube cube, @Nullable String alias) {
    Span span = cube.span();
    if (input.schema() == null) {
      throw OperatorBinder.needsSchema("CUBE", input, cube.input().span());
    }
    ExpressionBinder expressions = new ExpressionBinder(Scope.of(environment, input));
    ImmutableList.Builder<BoundGenerate.Unnest> unnests = ImmutableList.builder();
    List<NamedExpression> fields = new ArrayList<>();
    Set<BoundExpression> used = new HashSet<>();
    for (Operator.Dimensions set : cube.dimensions()) {
      List<NamedExpression> dimensions = expressions.expand(set.fields());
      for (NamedExpression dimension : dimensions) {
        environment.compatibility().checkDimension(dimension);
        if (!used.add(dimension.expression())) {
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
      BoundExpression.Row row = BoundExpression.Row.like(NamedExpression.tuple(dimensions));
      unnests.add(
          new BoundGenerate.Unnest(
              row,
              BoundExpression.apply(
                  set.rollup() ? InternalFunctions.ROLLUP : InternalFunctions.CUBE,
                  PigType.bag(row.type().fields()),
                  Lists.transform(dimensions, GroupBinder::nonNullDimension))));
      fields.addAll(NamedExpression.fieldsOf(row, span));
    }
    Schema keys = Schema.of(Lists.transform(fields, NamedExpression::field));
    NamedExpression.fieldsOf(input.row(), span).stream()
        .filter(field -> !used.contains(field.expression()))
        .forEach(fields::add);
    BoundRelation rows =
        BoundRelation.generated(
            "cube", span, input, new BoundGenerate(unnests.build(), NamedExpression.tuple(fields)));
    ImmutableList<BoundExpression> by =
        IntStream.range(0, keys.size())
            .<BoundExpression>mapToObj(i -> new BoundExpression.FieldAccess(rows.row(), i))
            .collect(toImmutableList());
    return of(
        alias, span, List.of(new BoundOperator.Keyed(rows, by, false)), keys, keys.size() > 1);
  }

  /**
   * In a cube, null means all values, so a null dimension value is replaced with {@code unknown}.
   */
  private static BoundExpression nonNullDimension(NamedExpression dimension) {
    BoundExpression value = dimension.expression();
    BoundExpression present = OperationBinder.isNull(value, true);
    if (dimension.kind() == TypeKind.CHARARRAY || dimension.kind() == TypeKind.BYTEARRAY) {
      return BoundExpression.apply(
          SqlStdOperatorTable.CASE,
          value.type(),
          present,
          value,
          PigTypeCoercion.to(value.type(), LiteralBinder.of("unknown")));
    }
    Diagnostic failure =
        Diagnostic.error(ErrorCode.NULL_VALUE, "a dimension of this CUBE is null")
            .at(dimension.span())
            .because(
                "null marks the totals, and "
                    + dimension.kind().withArticle()
                    + " cannot become `unknown`")
            .fix("cast it to chararray first, or FILTER out those rows");
    return BoundExpression.apply(RuntimeChecks.checkedValue(failure), value.type(), value, present);
  }
}
