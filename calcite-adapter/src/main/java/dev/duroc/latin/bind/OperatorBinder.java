package dev.duroc.latin.bind;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.storage.SqlRelations;
import dev.duroc.latin.bind.storage.Storage;
import dev.duroc.latin.bind.storage.Streams;
import dev.duroc.latin.bind.storage.UserStorage;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Reducers;
import dev.duroc.latin.plan.Relation;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Input;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/**
 * Binds one relational operator.
 *
 * @param alias the name that its result is given, if any
 * @param mapSide whether a hint says that Pig would need no reducer for it
 */
record OperatorBinder(Environment environment, @Nullable String alias, boolean mapSide)
    implements Operator.Visitor<Relation> {
  /** How many operators may follow one another. Every later stage walks the plan by recursion. */
  private static final int MAX_DEPTH = 10_000;

  private static final List<String> JOIN_STRATEGIES =
      List.of("replicated", "skewed", "merge", "merge-sparse", "bloom", "hash", "repl", "default");
  private static final List<String> GROUP_STRATEGIES = List.of("collected", "merge", "regular");

  static Relation bind(Environment environment, Input input, @Nullable String alias) {
    if (input instanceof Name name) {
      return environment.relation(name);
    }
    Relation relation = ((Operator) input).accept(new OperatorBinder(environment, alias, false));
    if (relation.depth() > MAX_DEPTH) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "too many operators follow one another")
          .at(input.span())
          .because("the limit is " + MAX_DEPTH)
          .fix("STORE a relation on the way, and LOAD it again")
          .toException();
    }
    return relation;
  }

  /** The inputs of an operator that names fields after them, and so cannot take one twice. */
  static List<Relation> distinctInputs(
      Environment environment, String operator, List<Input> inputs) {
    List<Relation> relations = new ArrayList<>();
    for (Input input : inputs) {
      Relation relation = bind(environment, input, null);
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

  static DurocException needsSchema(String user, Relation input, Span span) {
    return Diagnostic.error(
            ErrorCode.INVALID_STATEMENT, user + " needs a schema for " + Scope.label(input))
        .at(span)
        .fix("name its fields with `AS (...)` where it is loaded or generated")
        .toException();
  }

  private Relation input(Input input) {
    return bind(environment, input, null);
  }

  @Override
  public Relation visit(Operator.Load load) {
    return Storage.load(environment, load, alias);
  }

  @Override
  public Relation visit(Operator.Foreach foreach) {
    Relation input = input(foreach.input());
    Scope scope = NestedBinder.bind(Scope.of(environment, input, alias), foreach.steps());
    Generator generator = GenerateBinder.bind(scope, foreach.items());
    ImmutableMap<String, Term> nested =
        scope.locals().entrySet().stream()
            .filter(local -> local.getValue().value().kind() == Kind.BAG)
            .collect(
                ImmutableMap.toImmutableMap(
                    Map.Entry::getKey, local -> local.getValue().value().term()));
    return new Relation(
        alias,
        foreach.span(),
        new Node.Generate(input, generator, nested),
        generator.tuple().type().fields());
  }

  @Override
  public Relation visit(Operator.Filter filter) {
    Relation input = input(filter.input());
    Term condition = new ExpressionBinder(Scope.of(environment, input)).filter(filter.condition());
    return new Relation(alias, filter.span(), new Node.Filter(input, condition));
  }

  @Override
  public Relation visit(Operator.Group group) {
    Keys keys =
        Keys.bind(environment, group.inputs().size() == 1 ? "GROUP" : "COGROUP", group.inputs());
    return Groups.of(alias, group.span(), keys.inputs(), keys.fields(), keys.composite());
  }

  @Override
  public Relation visit(Operator.Join join) {
    JoinRelType type = JoinRelType.valueOf(join.type().name());
    if (type.isOuterJoin() && join.inputs().size() > 2) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "an outer JOIN takes two inputs")
          .at(join.inputs().get(2).span())
          .fix("join the first two, then join their result with this one")
          .toException();
    }
    ImmutableList<Node.Keyed> inputs = Keys.bind(environment, "JOIN", join.inputs()).inputs();
    for (int side = 0; side < 2; side++) {
      boolean padded = side == 0 ? type.generatesNullsOnLeft() : type.generatesNullsOnRight();
      if (padded && inputs.get(side).input().schema() == null) {
        throw needsSchema(
            "to pad with nulls, an outer JOIN",
            inputs.get(side).input(),
            join.inputs().get(side).input().span());
      }
    }
    return joined(join.span(), new Node.Join(type, inputs, mapSide));
  }

  @Override
  public Relation visit(Operator.Cross cross) {
    ImmutableList<Node.Keyed> inputs =
        distinctInputs(environment, "CROSS", cross.inputs()).stream()
            .map(input -> new Node.Keyed(input, ImmutableList.of(), false))
            .collect(toImmutableList());
    return joined(cross.span(), new Node.Join(JoinRelType.INNER, inputs, false));
  }

  private Relation joined(Span span, Node.Join join) {
    List<Field> fields = new ArrayList<>();
    for (Relation input : join.sources()) {
      Schema schema = input.schema();
      if (schema == null) {
        return new Relation(alias, span, join, null);
      }
      schema.fields().forEach(field -> fields.add(field.prefixed(input.alias())));
    }
    return new Relation(alias, span, join, Schema.of(fields));
  }

  @Override
  public Relation visit(Operator.Union union) {
    return new Unions(union, distinctInputs(environment, "UNION", union.inputs())).bind(alias);
  }

  @Override
  public Relation visit(Operator.Distinct distinct) {
    return new Relation(alias, distinct.span(), new Node.Distinct(input(distinct.input())));
  }

  @Override
  public Relation visit(Operator.Order order) {
    Relation input = input(order.input());
    if (order.comparator() != null) {
      return UserOrder.bind(environment, input, order, order.comparator(), alias);
    }
    return new Relation(
        alias,
        order.span(),
        new Node.Order(input, SortKeys.bind(Scope.of(environment, input, alias), order.keys())));
  }

  @Override
  public Relation visit(Operator.Limit limit) {
    return Limits.limit(environment, input(limit.input()), limit, alias);
  }

  @Override
  public Relation visit(Operator.Sample sample) {
    Relation input = input(sample.input());
    return new Relation(
        alias, sample.span(), new Node.Filter(input, Limits.sample(environment, input, sample)));
  }

  @Override
  public Relation visit(Operator.Cube cube) {
    return Groups.cube(environment, input(cube.input()), cube, alias);
  }

  /** Hints say how Pig should spread the work, and change no row. */
  @Override
  public Relation visit(Operator.Hinted hinted) {
    Name partitioner = hinted.partitioner();
    return new Relation(
        withStrategy(hinted),
        new Reducers(
            hinted.parallel(),
            partitioner == null ? null : UserStorage.partitioner(environment, partitioner)));
  }

  private Relation withStrategy(Operator.Hinted hinted) {
    Text strategy = hinted.strategy();
    if (strategy == null) {
      return hinted.operator().accept(this);
    }
    List<String> known =
        hinted.operator() instanceof Operator.Join
            ? JOIN_STRATEGIES
            : hinted.operator() instanceof Operator.Group ? GROUP_STRATEGIES : List.of();
    String name = strategy.value().toLowerCase(Locale.ROOT);
    if (!known.contains(name)) {
      String otherwise =
          hinted.operator() instanceof Operator.Load
              ? "to set a delimiter, write `USING PigStorage(" + strategy.span().text() + ")`"
              : "leave out the USING clause";
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "this operator has no strategy named `" + strategy.value() + "`")
          .at(strategy.span())
          .fix(Spelling.suggest(name, known, otherwise))
          .toException();
    }
    Relation relation =
        hinted
            .operator()
            .accept(
                new OperatorBinder(
                    environment, alias, name.startsWith("repl") || name.startsWith("merge")));
    environment.pigRules().strategy(strategy, relation.node());
    return relation;
  }

  @Override
  public Relation visit(Operator.Rank rank) {
    Relation input = input(rank.input());
    Node node =
        new Node.Rank(
            input, SortKeys.bind(Scope.of(environment, input, alias), rank.keys()), rank.dense());
    Schema schema = input.schema();
    if (schema == null) {
      return new Relation(alias, rank.span(), node, null);
    }
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.add(0, new Field("rank_" + input.alias(), PigType.LONG));
    return new Relation(alias, rank.span(), node, Schema.of(fields));
  }

  @Override
  public Relation visit(Operator.Stream stream) {
    return Streams.bind(environment, input(stream.input()), stream, alias);
  }

  @Override
  public Relation visit(Operator.MapReduce job) {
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
  public Relation visit(Operator.Query query) {
    return SqlRelations.query(environment, query, alias);
  }
}
