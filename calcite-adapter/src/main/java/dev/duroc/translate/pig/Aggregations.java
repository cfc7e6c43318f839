package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Nested;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.function.aggregate.ListFunction;
import dev.duroc.translate.pig.expression.Remarks;
import dev.duroc.translate.pig.expression.Spread;
import dev.duroc.translate.pig.expression.Term;
import dev.duroc.translate.pig.expression.Terms;
import dev.duroc.translate.pig.plan.Caption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of one GROUP. Pig's take a field of a bag, so each is first {@link #add}ed, then
 * their {@link #arguments} become fields, and once the rows are grouped come the {@link #results}.
 */
final class Aggregations {
  private static final int FIRST_HELPER = 1 << 21;
  private static final ImmutableSet<SqlKind> PLAIN =
      Sets.immutableEnumSet(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX);

  /** A call of one of Pig's aggregates, on the argument at a position or on whole rows. */
  private record Call(String function, @Nullable Integer argument) {}

  /** One of SQL's aggregates, and the calls of Pig's that it is worked out from. */
  private record Result(
      String name,
      AggregateCall written,
      List<Call> calls,
      @Nullable Integer filter,
      @Nullable SortKeys order,
      boolean ofBooleans) {}

  private final RelDataType inputType;
  private final boolean neverEmpty;
  private final Script script;
  private final List<String> notes = new ArrayList<>();
  private final SortedMap<Integer, Relation.Column> arguments;
  private final SortedMap<Integer, Result> results = new TreeMap<>();
  private final Map<Integer, Term> conditions = new HashMap<>();
  private final Map<Integer, List<Integer>> spreads = new TreeMap<>();
  private Relation input;

  /**
   * Aggregates of some rows.
   *
   * @param kept the columns that must be fields too, such as the keys
   * @param neverEmpty whether every group has a row
   */
  Aggregations(
      Relation input,
      RelDataType inputType,
      SortedMap<Integer, Relation.Column> kept,
      boolean neverEmpty,
      Script script) {
    this.input = input;
    this.inputType = inputType;
    this.neverEmpty = neverEmpty;
    this.script = script;
    this.arguments = new TreeMap<>(kept);
  }

  /** Adds an aggregate of the rows that pass {@code filter}, if there is one. */
  void add(int position, AggregateCall call, @Nullable Term filter, Optional<String> alias) {
    SqlKind kind = call.getAggregation().getKind();
    String function = call.getAggregation().getName();
    boolean spread = Spread.KINDS.contains(kind);
    boolean list = call.getAggregation().equals(ListFunction.STRING_AGG.operator());
    if (!(spread || list || PLAIN.contains(kind) || kind == SqlKind.ANY_VALUE)) {
      throw Terms.refusal(function).toException();
    } else if ((call.getArgList().size() > 1 && !list) || (spread && call.isDistinct())) {
      throw Terms.refusal("this form of " + function).toException();
    }
    if (filter != null) {
      conditions.put(position, filter);
    }
    if (call.getArgList().isEmpty()) {
      results.put(
          position,
          new Result(
              alias.orElse("row_count"),
              call,
              List.of(new Call("COUNT_STAR", null)),
              null,
              null,
              false));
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
                new Call("COUNT", field),
                new Call("SUM", field),
                new Call("SUM", field(value.name() + "_squared", Spread.square(term))))
            : List.of(
                new Call(
                    list ? "BagToString" : kind == SqlKind.ANY_VALUE ? "MAX" : kind.name(), field));
    String name =
        list
            ? value.name() + "_list"
            : function.toLowerCase(Locale.ROOT)
                + (call.isDistinct() ? "_distinct_" : "_")
                + value.name();
    results.put(
        position,
        new Result(
            alias.orElse(name), call, calls, null, list ? order(call, term) : null, ofBooleans));
  }

  /** The rows to group, in which all that is kept, and every argument, is a field. */
  Relation arguments() {
    Relation rows = input.with(arguments);
    boolean repeatsField =
        arguments.values().stream().map(column -> column.term().value()).distinct().count()
            < arguments.size();
    if (!repeatsField
        && !input.pending().grouped()
        && arguments.values().stream().allMatch(Relation.Column::isField)) {
      return rows.computed("prepared", script);
    }
    for (int position : List.copyOf(conditions.keySet())) {
      Result result = requireNonNull(results.get(position));
      int filter = field("in_" + result.name(), requireNonNull(conditions.remove(position)));
      results.put(
          position,
          new Result(
              result.name(),
              result.written(),
              result.calls(),
              filter,
              result.order(),
              result.ofBooleans()));
    }
    notes.forEach(script::note);
    Caption why =
        rows.pending().notes().isEmpty() && notes.isEmpty()
            ? Caption.saying(
                "Work out what is grouped and aggregated, since Pig's aggregates take plain fields.")
            : Caption.NONE;
    return rows.saying(why, List.of()).settle("prepared", script);
  }

  /**
   * The aggregates of a bag of those rows. One that takes several of Pig's is {@link #finish}ed.
   */
  SortedMap<Integer, Relation.Column> results(Relation rows, Block block, Remarks remarks) {
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>();
    results.forEach(
        (position, result) -> {
          if (result.calls().size() == 1) {
            Term term = term(position, result, result.calls().get(0), rows, block, remarks);
            columns.put(
                position,
                new Relation.Column(
                    result.name(),
                    result.ofBooleans()
                        ? term.compare(Expression.Op.EQUAL, Term.literal(1))
                        : term));
            return;
          }
          remarks.note(
              "Pig has no variance or standard deviation. They follow from the count, the sum and the sum of squares.");
          for (Call call : result.calls()) {
            String name =
                call.function().toLowerCase(Locale.ROOT)
                    + "_"
                    + rows.column(requireNonNull(call.argument())).name();
            Relation.Column part =
                new Relation.Column(name, term(position, result, call, rows, block, remarks));
            spreads
                .computeIfAbsent(position, unused -> new ArrayList<>())
                .add(place(part, columns));
          }
        });
    return columns;
  }

  /** Rows that have the {@link #results}, with each aggregate at its position. */
  Relation finish(Relation grouped) {
    if (spreads.isEmpty()) {
      return grouped;
    }
    Relation sums = grouped.computed("sums", script);
    SortedMap<Integer, Relation.Column> columns = new TreeMap<>(sums.columns());
    spreads.forEach(
        (position, parts) -> {
          Result result = requireNonNull(results.get(position));
          columns.put(
              position,
              new Relation.Column(
                  result.name(),
                  Spread.of(
                      result.written().getAggregation().getKind(),
                      sums.term(parts.get(0)),
                      sums.term(parts.get(1)),
                      sums.term(parts.get(2)))));
        });
    return sums.with(columns)
        .saying(Caption.saying("The spread of each group, from its sums"), List.of());
  }

  /** The position of an argument, which is added unless an earlier one has the same term. */
  int field(String name, Term term) {
    return place(new Relation.Column(name, term), arguments);
  }

  /** The type of what one of Pig's aggregates gives. */
  static PigType resultType(String function, PigType argument) {
    return switch (function) {
      case "COUNT" -> PigType.LONG;
      case "SUM" ->
          argument.equals(PigType.INT)
              ? PigType.LONG
              : argument.equals(PigType.FLOAT) ? PigType.DOUBLE : argument;
      case "AVG" -> argument.equals(PigType.BIGDECIMAL) ? argument : PigType.DOUBLE;
      default -> argument;
    };
  }

  /** The first argument of a call, in a form that Pig aggregates as SQL does. */
  Relation.Column argument(AggregateCall call) {
    int index = call.getArgList().get(0);
    RelDataType type = inputType.getFieldList().get(index).getType();
    Term term = input.term(index);
    if (SqlTypeUtil.isDecimal(type)
        && term.type().equals(PigType.DOUBLE)
        && call.getAggregation().getKind() == SqlKind.SUM) {
      term = Spread.exact(term);
    }
    return input
        .column(index)
        .with(call.isDistinct() ? input.terms(script.notingIn(notes)).asKey(term, type) : term);
  }

  private static int place(Relation.Column column, Map<Integer, Relation.Column> columns) {
    for (Map.Entry<Integer, Relation.Column> earlier : columns.entrySet()) {
      if (earlier.getValue().term().value().equals(column.term().value())) {
        return earlier.getKey();
      }
    }
    int position = FIRST_HELPER + columns.size();
    columns.put(position, column);
    return position;
  }

  /** The order of a list's values, whose keys and flags become arguments. NULL is not listed. */
  private SortKeys order(AggregateCall call, Term value) {
    if (!(input.term(call.getArgList().get(1)).constant() instanceof String)) {
      throw Terms.refusal("STRING_AGG with a separator that is not a constant").toException();
    }
    SortedMap<Integer, Relation.Column> keys = new TreeMap<>();
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : call.getCollation().getFieldCollations()) {
      Relation.Column column = input.column(key.getFieldIndex());
      int position = field(column.name(), column.term());
      keys.put(position, column.term().equals(value) ? column.with(value.notNull()) : column);
      order.add(key.withFieldIndex(position));
    }
    SortKeys sortKeys = new SortKeys(order, input.with(keys), script);
    Relation flagged = sortKeys.addFlags(input.with(keys));
    flagged.columns().forEach((position, column) -> arguments.putIfAbsent(position, column));
    input = flagged.with(input.columns());
    return sortKeys;
  }

  private Term term(
      int position, Result result, Call call, Relation rows, Block block, Remarks remarks) {
    Term filter =
        result.filter() == null
            ? conditions.getOrDefault(position, Term.literal(true))
            : rows.term(result.filter());
    SortKeys order = result.order();
    if (order != null) {
      filter = filter.and(rows.term(requireNonNull(call.argument())).isNotNull());
    }
    boolean whole = filter.equals(Term.literal(true));
    Expression bag = Expression.reference(rows.alias());
    if (!whole) {
      bag =
          block.bag(
              result.name() + "_rows", new Nested.Filter(Span.NOWHERE, bag, filter.condition()));
    }
    if (call.argument() == null) {
      remarks.note("COUNT_STAR counts every row, as COUNT(*) does. Pig's COUNT skips NULL.");
      return Term.of(Expression.call(call.function(), bag), PigType.LONG, false);
    }
    Relation.Column column = rows.column(call.argument());
    List<Term> value = List.of(column.term());
    ImmutableList<SortKey> keys = order == null ? ImmutableList.of() : order.in(rows);
    boolean projected = false;
    if (result.written().isDistinct()) {
      ImmutableList<Expression> fields =
          Stream.concat(Stream.of(column.term().value()), keys.stream().map(SortKey::field))
              .distinct()
              .collect(toImmutableList());
      bag =
          block.bag(
              "distinct_" + Names.plural(column.name()),
              new Nested.Distinct(
                  Span.NOWHERE, new Expression.Projection(Span.NOWHERE, bag, fields)));
      projected = fields.size() == 1;
    }
    if (!keys.isEmpty()) {
      bag = block.bag("in_order", new Nested.Order(Span.NOWHERE, bag, keys, null));
    }
    Expression values = projected ? bag : Fields.of(bag, value);
    if (order == null) {
      boolean nullable =
          !call.function().equals("COUNT") && (column.term().nullable() || !neverEmpty || !whole);
      return Term.of(
          Expression.call(call.function(), values),
          resultType(call.function(), column.term().type()),
          nullable);
    }
    Term list =
        Term.of(
            Expression.call(
                call.function(), values, input.term(result.written().getArgList().get(1)).value()),
            PigType.CHARARRAY,
            false);
    if (whole && neverEmpty) {
      return list;
    }
    remarks.note("STRING_AGG skips NULL, and is NULL for no values. BagToString does neither.");
    return Term.choice(
        Term.of(Expression.call("IsEmpty", bag), PigType.BOOLEAN, false),
        Term.nullOf(PigType.CHARARRAY),
        list);
  }
}
