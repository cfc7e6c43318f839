package dev.duroc.latin.parse;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinBaseVisitor;
import dev.duroc.latin.grammar.PigLatinParser.ArgumentContext;
import dev.duroc.latin.grammar.PigLatinParser.CrossContext;
import dev.duroc.latin.grammar.PigLatinParser.CubeContext;
import dev.duroc.latin.grammar.PigLatinParser.DistinctContext;
import dev.duroc.latin.grammar.PigLatinParser.FilterContext;
import dev.duroc.latin.grammar.PigLatinParser.ForeachContext;
import dev.duroc.latin.grammar.PigLatinParser.FunctionSpecContext;
import dev.duroc.latin.grammar.PigLatinParser.GenerateContext;
import dev.duroc.latin.grammar.PigLatinParser.GroupContext;
import dev.duroc.latin.grammar.PigLatinParser.GroupInputContext;
import dev.duroc.latin.grammar.PigLatinParser.JoinContext;
import dev.duroc.latin.grammar.PigLatinParser.LimitContext;
import dev.duroc.latin.grammar.PigLatinParser.LoadClauseContext;
import dev.duroc.latin.grammar.PigLatinParser.MapReduceContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedCrossContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedDistinctContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedFilterContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedForeachContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedLimitContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedOrderContext;
import dev.duroc.latin.grammar.PigLatinParser.NestedValueContext;
import dev.duroc.latin.grammar.PigLatinParser.OperatorContext;
import dev.duroc.latin.grammar.PigLatinParser.OrderContext;
import dev.duroc.latin.grammar.PigLatinParser.ParallelContext;
import dev.duroc.latin.grammar.PigLatinParser.RankContext;
import dev.duroc.latin.grammar.PigLatinParser.RelationContext;
import dev.duroc.latin.grammar.PigLatinParser.SampleContext;
import dev.duroc.latin.grammar.PigLatinParser.SortKeysContext;
import dev.duroc.latin.grammar.PigLatinParser.StoreClauseContext;
import dev.duroc.latin.grammar.PigLatinParser.StreamContext;
import dev.duroc.latin.grammar.PigLatinParser.StringsContext;
import dev.duroc.latin.grammar.PigLatinParser.UnionContext;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds relational operators from their parse trees. */
final class OperatorBuilder extends PigLatinBaseVisitor<Operator> {
  private final PigTokenStream tokens;
  private final ExpressionBuilder expressions;
  private final TypeBuilder types;

  OperatorBuilder(PigTokenStream tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionBuilder(tokens);
    this.types = new TypeBuilder(tokens);
  }

  OperatorInput input(RelationContext relation) {
    return relation.operator() != null ? visit(relation.operator()) : tokens.name(relation);
  }

  @Nullable FunctionSpec function(@Nullable FunctionSpecContext function) {
    return function == null
        ? null
        : new FunctionSpec(
            tokens.span(function),
            tokens.name(function.functionName()),
            strings(function.strings()));
  }

  ImmutableList<StringLiteral> strings(@Nullable StringsContext strings) {
    return strings == null ? ImmutableList.of() : each(strings.STRING(), tokens::text);
  }

  Statement.Store store(StoreClauseContext store) {
    return new Statement.Store(
        tokens.span(store),
        input(store.relation()),
        tokens.text(store.STRING()),
        function(store.functionSpec()));
  }

  static <T, R> ImmutableList<R> each(List<T> rules, Function<T, R> build) {
    return rules.stream().map(build).collect(toImmutableList());
  }

  @Override
  public Operator visitOperator(OperatorContext operator) {
    Operator body = visit(operator.operatorBody());
    if (operator.getChildCount() == 1) {
      return body;
    }
    ParallelContext parallel = operator.parallel();
    return new Operator.Hinted(
        tokens.span(operator),
        body,
        operator.STRING() == null ? null : tokens.text(operator.STRING()),
        operator.functionName() == null ? null : tokens.name(operator.functionName()),
        parallel == null
            ? null
            : NumberLiteralParser.parseInt(parallel.INTEGER().getText(), tokens.span(parallel)));
  }

  @Override
  public Operator.Load visitLoadClause(LoadClauseContext load) {
    return new Operator.Load(
        tokens.span(load),
        tokens.text(load.STRING()),
        function(load.functionSpec()),
        types.declarations(load.asClause()));
  }

  @Override
  public Operator visitForeach(ForeachContext foreach) {
    ImmutableList<Operator.Step> steps =
        each(
            foreach.step(),
            step -> new Operator.Step(tokens.name(step.name()), nested(step.nested())));
    return new Operator.Foreach(
        tokens.span(foreach), input(foreach.relation()), steps, items(foreach.generate()));
  }

  private ImmutableList<GenerateItem> items(GenerateContext generate) {
    return each(
        generate.item(),
        item ->
            new GenerateItem(
                tokens.span(item),
                expressions.visit(item.argument()),
                item.FLATTEN() != null,
                types.declarations(item.asClause())));
  }

  private NestedOperator nested(NestedContext rule) {
    Span span = tokens.span(rule);
    if (rule instanceof NestedFilterContext filter) {
      return new NestedOperator.Filter(
          span, expressions.visit(filter.bag()), expressions.visit(filter.expression()));
    } else if (rule instanceof NestedOrderContext order) {
      return new NestedOperator.Order(
          span,
          expressions.visit(order.bag()),
          sortKeys(order.sortKeys()),
          function(order.functionSpec()));
    } else if (rule instanceof NestedDistinctContext distinct) {
      return new NestedOperator.Distinct(span, expressions.visit(distinct.bag()));
    } else if (rule instanceof NestedLimitContext limit) {
      return new NestedOperator.Limit(
          span, expressions.visit(limit.bag()), expressions.visit(limit.expression()));
    } else if (rule instanceof NestedCrossContext cross) {
      return new NestedOperator.Cross(span, expressions.all(cross.bag()));
    } else if (rule instanceof NestedForeachContext foreach) {
      return new NestedOperator.Foreach(
          span, expressions.visit(foreach.bag()), items(foreach.generate()));
    }
    return new NestedOperator.Value(
        span, expressions.visit(((NestedValueContext) rule).expression()));
  }

  @Override
  public Operator visitFilter(FilterContext filter) {
    return new Operator.Filter(
        tokens.span(filter), input(filter.relation()), expressions.visit(filter.expression()));
  }

  @Override
  public Operator visitGroup(GroupContext group) {
    return new Operator.Group(tokens.span(group), each(group.groupInput(), this::groupInput));
  }

  private Operator.Keyed groupInput(GroupInputContext input) {
    if (input.ANY() != null) {
      throw SyntaxErrorContext.error("GROUP has no ANY", tokens.span(input.ANY().getSymbol()))
          .fix("write `ALL` for one group of every row")
          .toException();
    }
    return new Operator.Keyed(
        tokens.span(input),
        input(input.relation()),
        input.ALL() != null ? ImmutableList.of() : keys(input.argument()),
        input.INNER() != null);
  }

  @Override
  public Operator visitJoin(JoinContext join) {
    Operator.JoinType type =
        join.side == null
            ? Operator.JoinType.INNER
            : Operator.JoinType.valueOf(join.side.getText().toUpperCase(Locale.ROOT));
    return new Operator.Join(
        tokens.span(join),
        type,
        each(
            join.joinInput(),
            input ->
                new Operator.Keyed(
                    tokens.span(input), input(input.relation()), keys(input.argument()), false)));
  }

  private ImmutableList<Expression> keys(ArgumentContext by) {
    Expression key = expressions.visit(by);
    return key instanceof Expression.TupleOf parts && !parts.fields().isEmpty()
        ? parts.fields()
        : ImmutableList.of(key);
  }

  @Override
  public Operator visitCross(CrossContext cross) {
    return new Operator.Cross(tokens.span(cross), each(cross.relations().relation(), this::input));
  }

  @Override
  public Operator visitUnion(UnionContext union) {
    return new Operator.Union(
        tokens.span(union),
        each(union.relations().relation(), this::input),
        union.ONSCHEMA() != null);
  }

  @Override
  public Operator visitDistinct(DistinctContext distinct) {
    return new Operator.Distinct(tokens.span(distinct), input(distinct.relation()));
  }

  @Override
  public Operator visitOrder(OrderContext order) {
    return new Operator.Order(
        tokens.span(order),
        input(order.relation()),
        sortKeys(order.sortKeys()),
        function(order.functionSpec()));
  }

  @Override
  public Operator visitRank(RankContext rank) {
    return new Operator.Rank(
        tokens.span(rank),
        input(rank.relation()),
        rank.sortKeys() == null ? ImmutableList.of() : sortKeys(rank.sortKeys()),
        rank.DENSE() != null);
  }

  private ImmutableList<SortKey> sortKeys(SortKeysContext keys) {
    return each(
        keys.sortKey(),
        key ->
            new SortKey(
                expressions.visit(key.column() != null ? key.column() : key.argument()),
                key.DESC() != null));
  }

  @Override
  public Operator visitLimit(LimitContext limit) {
    return new Operator.Limit(
        tokens.span(limit), input(limit.relation()), expressions.visit(limit.expression()));
  }

  @Override
  public Operator visitSample(SampleContext sample) {
    return new Operator.Sample(
        tokens.span(sample), input(sample.relation()), expressions.visit(sample.expression()));
  }

  @Override
  public Operator visitCube(CubeContext cube) {
    return new Operator.Cube(
        tokens.span(cube),
        input(cube.relation()),
        each(
            cube.dimensions(),
            set ->
                new Operator.Dimensions(set.ROLLUP() != null, expressions.all(set.arguments()))));
  }

  @Override
  public Operator visitStream(StreamContext stream) {
    boolean defined = stream.name() != null;
    StringLiteral command =
        defined
            ? new StringLiteral(tokens.span(stream.name()), stream.name().getText())
            : tokens.text(stream.COMMAND());
    return new Operator.Stream(
        tokens.span(stream),
        input(stream.relation()),
        command,
        defined,
        types.declarations(stream.asClause()));
  }

  @Override
  public Operator visitMapReduce(MapReduceContext job) {
    return new Operator.MapReduce(
        tokens.span(job),
        tokens.text(job.STRING()),
        strings(job.strings()),
        store(job.storeClause()),
        visitLoadClause(job.loadClause()),
        job.COMMAND() == null ? null : tokens.text(job.COMMAND()));
  }
}
