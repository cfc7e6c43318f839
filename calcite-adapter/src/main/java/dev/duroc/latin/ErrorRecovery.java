package dev.duroc.latin;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a check can still learn from a statement that is wrong, or that reads one that is. */
public record ErrorRecovery(Statement statement) {
  /** The relations and defined functions that it may depend on. */
  public Set<String> mentions() {
    Name target = statement instanceof Statement.Assign assign ? assign.alias() : null;
    Stream<String> names = parts(Name.class).filter(name -> !name.equals(target)).map(Name::text);
    Stream<String> scalars =
        parts(Expression.Projection.class)
            .map(Expression.Projection::base)
            .flatMap(
                base ->
                    base instanceof Expression.Reference reference
                        ? Stream.of(reference.name())
                        : Stream.empty());
    return Stream.concat(names, scalars)
        .map(name -> name.replaceFirst("::.*", ""))
        .collect(toSet());
  }

  public List<Operator.Load> loads() {
    return parts(Operator.Load.class).toList();
  }

  /** An operator for each item of a GENERATE, so that a mistake in one does not hide the next. */
  public List<OperatorInput> items() {
    return parts(Operator.Foreach.class)
        .limit(1)
        .<OperatorInput>flatMap(
            foreach ->
                foreach.items().stream()
                    .map(
                        item ->
                            new Operator.Foreach(
                                foreach.span(),
                                foreach.input(),
                                foreach.steps(),
                                ImmutableList.of(item))))
        .toList();
  }

  /** An operator for each function that it calls, which needs nothing but that function. */
  public List<OperatorInput> calls() {
    OperatorInput lines =
        new Operator.Load(
            Span.NOWHERE,
            StringLiteral.of("lines"),
            FunctionSpec.of("TextLoader"),
            ImmutableList.of());
    return parts(Expression.Call.class)
        .<OperatorInput>map(
            call ->
                new Operator.Foreach(
                    call.span(),
                    lines,
                    ImmutableList.of(),
                    ImmutableList.of(
                        GenerateItem.of(
                            new Expression.Call(
                                call.span(), call.function(), ImmutableList.of())))))
        .toList();
  }

  /**
   * Statements that give its aliases the schemas that they were meant to have, if that is plain.
   */
  public List<Statement> standIns() {
    if (statement instanceof Statement.Split split) {
      return Lists.transform(split.branches(), branch -> standIn(branch.alias(), split.input()));
    }
    return statement instanceof Statement.Assign assign ? standInFor(assign) : List.of();
  }

  private static List<Statement> standInFor(Statement.Assign assign) {
    OperatorInput value =
        assign.value() instanceof Operator.Hinted hinted ? hinted.operator() : assign.value();
    if (value instanceof Operator.Load load && !load.as().isEmpty()) {
      return List.of(
          standIn(
              assign.alias(),
              new Operator.Load(
                  load.span(), load.path(), FunctionSpec.of("TextLoader"), load.as())));
    }
    boolean keepsSchema =
        value instanceof Operator.Filter
            || value instanceof Operator.Order
            || value instanceof Operator.Limit
            || value instanceof Operator.Sample;
    return keepsSchema
        ? children(value)
            .filter(OperatorInput.class::isInstance)
            .map(input -> standIn(assign.alias(), (OperatorInput) input))
            .toList()
        : List.of();
  }

  private static Statement standIn(Name alias, OperatorInput input) {
    return new Statement.Assign(alias.span(), alias, new Operator.Distinct(alias.span(), input));
  }

  private <T> Stream<T> parts(Class<T> type) {
    Traverser<Object> tree = Traverser.forTree(node -> children(node).toList());
    return Streams.stream(tree.depthFirstPreOrder(statement))
        .filter(type::isInstance)
        .map(type::cast);
  }

  /** Syntax is records and lists all the way down, so one walk serves every kind of node. */
  private static Stream<Object> children(Object node) {
    if (node instanceof List<?> list) {
      return list.stream().map(Object.class::cast);
    } else if (!(node instanceof Record) || node instanceof Span) {
      return Stream.empty();
    }
    return Arrays.stream(node.getClass().getRecordComponents())
        .flatMap(part -> valueOf(part, node));
  }

  private static Stream<Object> valueOf(RecordComponent part, Object node) {
    try {
      return Stream.ofNullable(part.getAccessor().invoke(node));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
