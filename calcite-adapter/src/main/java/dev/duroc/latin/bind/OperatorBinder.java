package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.storage.LoadStoreBinder;
import dev.duroc.latin.bind.storage.SqlRelationBinder;
import dev.duroc.latin.bind.storage.StreamBinder;
import dev.duroc.latin.bind.storage.UserStorageBinder;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundGenerate;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.plan.ParallelClause;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Binds one relational operator.
 *
 * @param alias the alias assigned to its result, if any
 * @param mapSide whether a hint says that Pig would run it without a reducer
 */
record OperatorBinder(Environment environment, @Nullable String alias, boolean mapSide)
    implements Operator.Visitor<BoundRelation> {
  /**
   * The maximum length of a chain of operators, since every later phase walks the plan recursively.
   */
  private static final int MAX_DEPTH = 10_000;

  private static final List<String> JOIN_STRATEGIES =
      List.of("replicated", "skewed", "merge", "merge-sparse", "bloom", "hash", "repl", "default");
  private static final List<String> GROUP_STRATEGIES = List.of("collected", "merge", "regular");

  static BoundRelation bind(Environment environment, OperatorInput input, @Nullable String alias) {
    if (input instanceof Name name) {
      return environment.relation(name);
    }
    BoundRelation relation =
        ((Operator) input).accept(new OperatorBinder(environment, alias, false));
    if (relation.depth() > MAX_DEPTH) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this chain of operators is too long")
          .at(input.span())
          .because("the limit is " + MAX_DEPTH)
          .fix("STORE an intermediate relation, and LOAD it again")
          .toException();
    }
    return relation;
  }

  /**
   * Binds the inputs of an operator that names fields after its inputs, and so rejects a repeated
   * input.
   */
  static List<BoundRelation> distinctInputs(
      Environment environment, String operator, List<OperatorInput> inputs) {
    List<BoundRelation> relations = new ArrayList<>();
    for (OperatorInput input : inputs) {
      BoundRelation relation = bind(environment, input, null);
      if (relations.contains(relation)) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT,
                operator + " cannot take `" + relation.alias() + "` twice")
            .at(input.span())
            .fix(
                "make a second relation of it: `"
                    + relation.alias()
                    + "2 = FOREACH "
                    + relation.alias()
                    + " GENERATE *;`")
            .toException();
      }
      relations.add(relation);
    }
    return relations;
  }

  static DurocException needsSchema(String operator, BoundRelation input, Span span) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT, operator + " needs a schema for " + Scope.label(input))
        .at(span)
        .fix("name its fields with `AS (...)` where it is loaded or generated")
        .toException();
  }

  private BoundRelation input(OperatorInput input) {
    return bind(environment, input, null);
  }

  @Override
  public BoundRelation visit(Operator.Load load) {
    return LoadStoreBinder.load(environment, load, alias);
  }

  @Override
  public BoundRelation visit(Operator.Foreach foreach) {
    BoundRelation input = input(foreach.input());
    Scope scope = NestedBinder.bind(Scope.of(environment, input, alias), foreach.steps());
    BoundGenerate generate = GenerateBinder.bind(scope, foreach.items());
    ImmutableMap<String, BoundExpression> nested =
        scope.locals().entrySet().stream()
            .filter(local -> local.getValue().value().kind() == TypeKind.BAG)
            .collect(
                ImmutableMap.toImmutableMap(
                    Map.Entry::getKey, local -> local.getValue().value().expression()));
    return new BoundRelation(
        alias,
        foreach.span(),
        new BoundOperator.Generate(input, generate, nested),
        generate.tuple().type().fields());
  }

  @Override
  public BoundRelation visit(Operator.Filter filter) {
    BoundRelation input = input(filter.input());
    BoundExpression condition =
        new ExpressionBinder(Scope.of(environment, input)).filter(filter.condition());
    return new BoundRelation(alias, filter.span(), new BoundOperator.Filter(input, condition));
  }

  @Override
  public BoundRelation visit(Operator.Group group) {
    KeyedInputs keys =
        KeyedInputs.bind(
            environment, group.inputs().size() == 1 ? "GROUP" : "COGROUP", group.inputs());
    return GroupBinder.of(alias, group.span(), keys.inputs(), keys.fields(), keys.composite());
  }

  @Override
  public BoundRelation visit(Operator.Join join) {
    JoinRelType type = JoinRelType.valueOf(join.type().name());
    if (type.isOuterJoin() && join.inputs().size() > 2) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "an outer JOIN takes two inputs")
          .at(join.inputs().get(2).span())
          .fix("join the first two, then join their result with this one")
          .toException();
    }
    ImmutableList<BoundOperator.Keyed> inputs =
        KeyedInputs.bind(environment, "JOIN", join.inputs()).inputs();
    for (int side = 0; side < 2; side++) {
      boolean padded = side == 0 ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      if (padded && inputs.get(side).input().schema() == null) {
        throw needsSchema(
            "to pad with nulls, an outer JOIN",
            inputs.get(side).input(),
            join.inputs().get(side).input().span());
      }
    }
    return joined(join.span(), new BoundOperator.Join(type, inputs, mapSide));
  }

  @Override
  public BoundRelation visit(Operator.Cross cross) {
    ImmutableList<BoundOperator.Keyed> inputs =
        distinctInputs(environment, "CROSS", cross.inputs()).stream()
            .map(input -> new BoundOperator.Keyed(input, ImmutableList.of(), false))
            .collect(toImmutableList());
    return joined(cross.span(), new BoundOperator.Join(JoinRelType.INNER, inputs, false));
  }

  private BoundRelation joined(Span span, BoundOperator.Join join) {
    List<Field> fields = new ArrayList<>();
    for (BoundRelation input : join.sources()) {
      Schema schema = input.schema();
      if (schema == null) {
        return new BoundRelation(alias, span, join, null);
      }
      schema.fields().forEach(field -> fields.add(field.prefixed(input.alias())));
    }
    return new BoundRelation(alias, span, join, Schema.of(fields));
  }

  @Override
  public BoundRelation visit(Operator.Union union) {
    return new UnionBinder(union, distinctInputs(environment, "UNION", union.inputs())).bind(alias);
  }

  @Override
  public BoundRelation visit(Operator.Distinct distinct) {
    return new BoundRelation(
        alias, distinct.span(), new BoundOperator.Distinct(input(distinct.input())));
  }

  @Override
  public BoundRelation visit(Operator.Order order) {
    BoundRelation input = input(order.input());
    if (order.comparator() != null) {
      return ComparatorOrderBinder.bind(environment, input, order, order.comparator(), alias);
    }
    return new BoundRelation(
        alias,
        order.span(),
        new BoundOperator.Order(
            input, SortKeyBinder.bind(Scope.of(environment, input, alias), order.keys())));
  }

  @Override
  public BoundRelation visit(Operator.Limit limit) {
    return LimitBinder.limit(environment, input(limit.input()), limit, alias);
  }

  @Override
  public BoundRelation visit(Operator.Sample sample) {
    BoundRelation input = input(sample.input());
    return new BoundRelation(
        alias,
        sample.span(),
        new BoundOperator.Filter(input, LimitBinder.sample(environment, input, sample)));
  }

  @Override
  public BoundRelation visit(Operator.Cube cube) {
    return GroupBinder.cube(environment, input(cube.input()), cube, alias);
  }

  /** Hints say how Pig should distribute the work, and do not change the rows. */
  @Override
  public BoundRelation visit(Operator.Hinted hinted) {
    Name partitioner = hinted.partitioner();
    return new BoundRelation(
        withStrategy(hinted),
        new ParallelClause(
            hinted.parallel(),
            partitioner == null ? null : UserStorageBinder.partitioner(environment, partitioner)));
  }

  private BoundRelation withStrategy(Operator.Hinted hinted) {
    StringLiteral strategy = hinted.strategy();
    if (strategy == null) {
      return hinted.operator().accept(this);
    }
    List<String> known =
        hinted.operator() instanceof Operator.Join
            ? JOIN_STRATEGIES
            : hinted.operator() instanceof Operator.Group ? GROUP_STRATEGIES : List.of();
    String name = strategy.value().toLowerCase(Locale.ROOT);
    if (!known.contains(name)) {
      String fallbackFix =
          hinted.operator() instanceof Operator.Load
              ? "to set a delimiter, write `USING PigStorage(" + strategy.span().text() + ")`"
              : "leave out the USING clause";
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "this operator has no strategy named `" + strategy.value() + "`")
          .at(strategy.span())
          .fix(SpellingSuggester.suggest(name, known, fallbackFix))
          .toException();
    }
    BoundRelation relation =
        hinted
            .operator()
            .accept(
                new OperatorBinder(
                    environment, alias, name.startsWith("repl") || name.startsWith("merge")));
    environment.compatibility().checkStrategy(strategy, relation.node());
    return relation;
  }

  @Override
  public BoundRelation visit(Operator.Rank rank) {
    BoundRelation input = input(rank.input());
    BoundOperator node =
        new BoundOperator.Rank(
            input,
            SortKeyBinder.bind(Scope.of(environment, input, alias), rank.keys()),
            rank.dense());
    Schema schema = input.schema();
    if (schema == null) {
      return new BoundRelation(alias, rank.span(), node, null);
    }
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.add(0, new Field("rank_" + input.alias(), PigType.LONG));
    return new BoundRelation(alias, rank.span(), node, Schema.of(fields));
  }

  @Override
  public BoundRelation visit(Operator.Stream stream) {
    return StreamBinder.bind(environment, input(stream.input()), stream, alias);
  }

  @Override
  public BoundRelation visit(Operator.MapReduce job) {
    throw Diagnostic.error(ErrorCode.UNSUPPORTED, "MAPREDUCE and NATIVE are not supported")
        .at(job.span())
        .because("Duroc runs no Hadoop jobs")
        .fix(
            "write the three steps out: the STORE, then `sh hadoop jar "
                + job.jar().value()
                + " ...`, then the LOAD")
        .toException();
  }

  @Override
  public BoundRelation visit(Operator.Query query) {
    return SqlRelationBinder.query(environment, query, alias);
  }
}
