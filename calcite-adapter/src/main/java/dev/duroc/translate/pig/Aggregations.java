package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Nested;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.translate.pig.expression.Spread;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of one GROUP BY. Pig's take a field of a bag, so each is first {@link #add}ed,
 * then their {@link #arguments} become fields, and once the rows are grouped come the {@link
 * #results}.
 */
final class Aggregations {
  /** A call of one of Pig's aggregates, on the argument at a position or on whole rows. */
  private record Call(String function, @Nullable Integer argument, boolean distinct) {}

  /** One of SQL's aggregates, and the calls of Pig's that it is worked out from. */
  private record Result(String name, SqlKind kind, boolean ofBooleans, List<Call> calls) {}

  private final Relation input;
  private final RelDataType inputType;
  private final boolean hasKeys;
  private final Script script;
  private final SortedMap<Integer, Relation.Column> arguments;
  private final SortedMap<Integer, Result> results = new TreeMap<>();
  private final Map<Integer, Operator.Step> distinctSteps = new LinkedHashMap<>();

  Aggregations(
      Relation input,
      RelDataType inputType,
      SortedMap<Integer, Relation.Column> keys,
      Script script) {
    this.input = input;
    this.inputType = inputType;
    this.hasKeys = !keys.isEmpty();
    this.script = script;
    this.arguments = new TreeMap<>(keys);
  }

  void add(int position, AggregateCall call, Optional<String> alias) {
    SqlKind kind = call.getAggregation().getKind();
    boolean spread = Spread.KINDS.contains(kind);
    if (!(spread
        || EnumSet.of(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX)
            .contains(kind))) {
      throw Terms.refusal(call.getAggregation().getName()).toException();
    } else if (call.getArgList().size() > 1 || (spread && call.isDistinct())) {
      throw Terms.refusal("this form of " + call.getAggregation().getName()).toException();
    }
    if (call.getArgList().isEmpty() && !call.hasFilter()) {
      results.put(
          position,
          new Result(
              alias.orElse("row_count"),
              kind,
              false,
              List.of(new Call("COUNT_STAR", null, false))));
      return;
    }
    Relation.Column value = argument(call);
    boolean ofBooleans = kind != SqlKind.COUNT && value.term().type().equals(PigType.BOOLEAN);
    Term term =
        ofBooleans
            ? value.term().cast(PigType.INT)
            : spread ? Spread.exact(value.term()) : value.term();
    int field = field(value.name(), term);
    List<Call> calls =
        spread
            ? List.of(
                new Call("COUNT", field, false),
                new Call("SUM", field, false),
                new Call("SUM", field(value.name() + "_squared", Spread.square(term)), false))
            : List.of(new Call(kind.name(), field, call.isDistinct()));
    String name =
        call.getAggregation().getName().toLowerCase(Locale.ROOT)
            + (call.isDistinct() ? "_distinct_" : "_")
            + value.name();
    results.put(position, new Result(alias.orElse(name), kind, ofBooleans, calls));
  }

  /** The rows to group: the keys come first, and every key and argument is a field. */
  Relation arguments() {
    Relation rows = input.with(arguments);
    boolean repeatsField =
        arguments.values().stream().map(column -> column.term().value()).distinct().count()
            < arguments.size();
    if (repeatsField
        || arguments.values().stream()
            .anyMatch(column -> !(column.term().expression() instanceof Expression.Reference))) {
      script.explain(
          "Work out what is grouped and aggregated, since Pig's aggregates take plain fields.");
      return rows.settle("prepared", script);
    }
    return rows;
  }

  /** The groups, with the aggregates added to the {@code keys} that are in demand. */
  Relation results(String groups, Relation rows, SortedMap<Integer, Relation.Column> keys) {
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(keys);
    Map<Call, Integer> parts = new HashMap<>();
    results.forEach(
        (position, result) -> {
          if (result.calls().size() == 1) {
            Term term = term(result.calls().get(0), rows);
            columns.put(
                position,
                new Relation.Column(
                    result.name(),
                    result.ofBooleans()
                        ? term.compare(Expression.Op.EQUAL, Term.literal(1))
                        : term));
            return;
          }
          for (Call call : result.calls()) {
            int part = parts.computeIfAbsent(call, unused -> results.lastKey() + 1 + parts.size());
            String name =
                call.function().toLowerCase(Locale.ROOT)
                    + "_"
                    + rows.column(requireNonNull(call.argument())).name();
            columns.put(part, new Relation.Column(name, term(call, rows)));
          }
        });
    Relation grouped =
        new Relation(
            groups,
            List.of("group", rows.alias()),
            columns,
            List.copyOf(distinctSteps.values()),
            rows.source());
    return parts.isEmpty() ? grouped : withSpreads(grouped, parts);
  }

  private Relation withSpreads(Relation grouped, Map<Call, Integer> parts) {
    script.note(
        "Pig has no variance or standard deviation. They follow from the count, the sum and the sum of squares.");
    Relation sums = grouped.settle("sums", script);
    SortedMap<Integer, Relation.Column> columns =
        new TreeMap<>(sums.columns().headMap(results.lastKey() + 1));
    results.forEach(
        (position, result) -> {
          if (result.calls().size() > 1) {
            List<Term> terms =
                result.calls().stream()
                    .map(call -> sums.term(requireNonNull(parts.get(call))))
                    .toList();
            columns.put(
                position,
                new Relation.Column(
                    result.name(),
                    Spread.of(result.kind(), terms.get(0), terms.get(1), terms.get(2))));
          }
        });
    return sums.with(columns);
  }

  private Relation.Column argument(AggregateCall call) {
    Relation.Column value = new Relation.Column("counted", Term.literal(1));
    if (!call.getArgList().isEmpty()) {
      int index = call.getArgList().get(0);
      RelDataType type = inputType.getFieldList().get(index).getType();
      Term term = input.term(index);
      if (SqlTypeUtil.isDecimal(type)
          && term.type().equals(PigType.DOUBLE)
          && call.getAggregation().getKind() == SqlKind.SUM) {
        term = Spread.exact(term);
      }
      value =
          new Relation.Column(
              input.column(index).name(),
              call.isDistinct() ? input.terms(script).asKey(term, type) : term);
    }
    if (!call.hasFilter()) {
      return value;
    }
    script.note(
        "Aggregates skip NULL, so a FILTER clause is a value that is NULL in the other rows.");
    return new Relation.Column(
        "filtered_" + value.name(),
        Term.choice(input.term(call.filterArg), value.term(), Term.nullOf(value.term().type())));
  }

  /** The position of an argument, which is added unless an earlier one has the same term. */
  private int field(String name, Term term) {
    for (Map.Entry<Integer, Relation.Column> earlier : arguments.entrySet()) {
      if (earlier.getValue().term().equals(term)) {
        return earlier.getKey();
      }
    }
    arguments.put(arguments.size(), new Relation.Column(name, term));
    return arguments.size() - 1;
  }

  private Term term(Call call, Relation rows) {
    Expression bag = Expression.reference(rows.alias());
    if (call.argument() == null) {
      script.note("COUNT_STAR counts every row, as COUNT(*) does. Pig's COUNT skips NULL.");
      return Term.of(Expression.call(call.function(), bag), PigType.LONG, false);
    }
    Relation.Column column = rows.column(call.argument());
    Expression field =
        new Expression.Projection(Span.NOWHERE, bag, ImmutableList.of(column.term().value()));
    Expression values = call.distinct() ? distinct(call.argument(), column.name(), field) : field;
    PigType type = column.term().type();
    PigType result =
        switch (call.function()) {
          case "COUNT" -> PigType.LONG;
          case "SUM" ->
              type.equals(PigType.INT)
                  ? PigType.LONG
                  : type.equals(PigType.FLOAT) ? PigType.DOUBLE : type;
          case "AVG" -> type.equals(PigType.BIGDECIMAL) ? type : PigType.DOUBLE;
          default -> type;
        };
    boolean nullable = !call.function().equals("COUNT") && (column.term().nullable() || !hasKeys);
    return Term.of(Expression.call(call.function(), values), result, nullable);
  }

  private Expression distinct(int argument, String name, Expression field) {
    Operator.Step step =
        distinctSteps.computeIfAbsent(
            argument,
            unused ->
                new Operator.Step(
                    Name.of(script.nestedAlias("distinct_" + Names.plural(name))),
                    new Nested.Distinct(Span.NOWHERE, field)));
    return Expression.reference(step.alias().text());
  }
}
