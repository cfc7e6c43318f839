package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.function.aggregate.ListAggregate;
import dev.duroc.translate.pig.BagAggregate.Call;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import dev.duroc.translate.pig.expression.VarianceTranslator;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.OrderedAggregateRewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Translates the aggregate calls of one GROUP. Pig's aggregates take a field of a bag, so there are
 * three steps: {@link #add} each call, materialise the {@link #arguments} as fields, and build the
 * {@link #results} once the rows are grouped.
 */
final class AggregateTranslator {
  private static final int FIRST_HELPER_POSITION = 1 << 21;
  private static final ImmutableSet<SqlKind> BUILT_IN_KINDS =
      Sets.immutableEnumSet(SqlKind.COUNT, SqlKind.SUM, SqlKind.AVG, SqlKind.MIN, SqlKind.MAX);

  private final RelDataType inputType;
  private final boolean neverEmpty;
  private final PigScriptBuilder script;
  private final List<String> notes = new ArrayList<>();
  private final SortedMap<Integer, PigRelation.Column> arguments;
  private final SortedMap<Integer, BagAggregate> results = new TreeMap<>();
  private final Map<Integer, PigExpression> conditions = new HashMap<>();
  private final Map<Integer, List<Integer>> varianceParts = new TreeMap<>();
  private final Map<Integer, FirstRowAggregate> firstRows = new TreeMap<>();
  private PigRelation input;

  /**
   * Creates a translator for aggregates over {@code input}.
   *
   * @param kept other columns that must be materialised as fields, such as the group keys
   * @param neverEmpty whether every group has at least one row
   */
  AggregateTranslator(
      PigRelation input,
      RelDataType inputType,
      SortedMap<Integer, PigRelation.Column> kept,
      boolean neverEmpty,
      PigScriptBuilder script) {
    this.input = input;
    this.inputType = inputType;
    this.neverEmpty = neverEmpty;
    this.script = script;
    this.arguments = new TreeMap<>(kept);
  }

  /**
   * Adds an aggregate call, restricted to the rows that satisfy {@code filter} if that is not null.
   */
  void add(
      int position, AggregateCall call, @Nullable PigExpression filter, Optional<String> alias) {
    if (OrderedAggregateRewriter.takesFirstRow(call)) {
      addFirstRow(position, call, alias);
      return;
    }
    SqlKind kind = call.getAggregation().getKind();
    String function = call.getAggregation().getName();
    boolean isVariance = VarianceTranslator.KINDS.contains(kind);
    boolean list =
        BagAggregate.isArray(call)
            || call.getAggregation().equals(ListAggregate.STRING_AGG.operator());
    if (!(isVariance || list || BUILT_IN_KINDS.contains(kind) || kind == SqlKind.ANY_VALUE)) {
      throw RexTranslator.unsupported(function).toException();
    } else if ((call.getArgList().size() > 1 && !list) || (isVariance && call.isDistinct())) {
      throw RexTranslator.unsupported("this form of " + function).toException();
    }
    if (filter != null) {
      conditions.put(position, filter);
    }
    if (call.getArgList().isEmpty()) {
      results.put(
          position,
          new BagAggregate(
              alias.orElse(
                  (NameSuggester.isTable(input) ? Nouns.singular(input.subject()) : "row")
                      + "_count"),
              call,
              List.of(new Call("COUNT_STAR", null)),
              null,
              null,
              false));
      return;
    }
    PigRelation.Column value = argument(call);
    boolean ofBooleans =
        kind != SqlKind.COUNT && !list && value.expression().type().equals(PigType.BOOLEAN);
    PigExpression expression =
        ofBooleans
            ? value.expression().cast(PigType.INT)
            : isVariance ? VarianceTranslator.exact(value.expression()) : value.expression();
    int field =
        addArgument(
            value.isField() || value.expression().isEmptyAsNull()
                ? value.name()
                : alias.flatMap(each -> ColumnNames.ofArgument(each, kind)).orElse(value.name()),
            expression);
    List<Call> calls =
        isVariance
            ? List.of(
                new Call("COUNT", field),
                new Call("SUM", field),
                new Call(
                    "SUM",
                    addArgument(value.name() + "_squared", VarianceTranslator.square(expression))))
            : List.of(
                new Call(
                    list ? "BagToString" : kind == SqlKind.ANY_VALUE ? "MAX" : kind.name(), field));
    String name =
        list
            ? value.name() + "_list"
            : ColumnNames.ofAggregate(function, call.isDistinct(), NameSuggester.qualified(value));
    results.put(
        position,
        new BagAggregate(
            alias.orElse(name),
            call,
            calls,
            null,
            list ? order(call, expression) : null,
            ofBooleans));
  }

  private void addFirstRow(int position, AggregateCall call, Optional<String> alias) {
    PigRelation.Column value = input.column(call.getArgList().get(0));
    PigRelation.Column key = input.column(call.getArgList().get(1));
    firstRows.put(
        position,
        new FirstRowAggregate(
            alias.orElse(value.name()),
            addIfAbsent(value, arguments),
            key.expression().constant() != null ? null : addIfAbsent(key, arguments),
            call.getAggregation().getName().equals("MAX_BY")));
  }

  /** Returns the relation to group, in which every kept column and every argument is a field. */
  PigRelation arguments() {
    PigRelation rows = input.with(arguments);
    boolean repeatsField =
        arguments.values().stream().map(column -> column.expression().value()).distinct().count()
            < arguments.size();
    if (!repeatsField
        && !input.pending().grouped()
        && arguments.values().stream().allMatch(PigRelation.Column::isField)) {
      return rows.ensureFields(script);
    }
    for (int position : List.copyOf(conditions.keySet())) {
      BagAggregate result = requireNonNull(results.get(position));
      int filter = addArgument("in_" + result.name(), requireNonNull(conditions.remove(position)));
      results.put(position, result.withFilter(filter));
    }
    notes.forEach(script::note);
    List<String> computed =
        arguments.values().stream()
            .filter(column -> !column.isField())
            .map(PigRelation.Column::name)
            .distinct()
            .toList();
    NodeComment comment =
        rows.pending().notes().isEmpty()
                && notes.isEmpty()
                && !computed.isEmpty()
                && !rows.pending().grouped()
            ? NodeComment.of(
                "Compute "
                    + (computed.size() > 2 ? "these values" : String.join(" and ", computed))
                    + " for each row, before the rows are grouped.")
            : NodeComment.NONE;
    return rows.withComment(comment, List.of()).materialize(script);
  }

  /**
   * Returns the aggregate expressions over a bag of {@code rows}. One that needs several Pig
   * aggregates is completed by {@link #finish}.
   */
  SortedMap<Integer, PigRelation.Column> results(
      PigRelation rows, NestedBlock block, ScriptAnnotations annotations) {
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    firstRows.forEach(
        (position, call) ->
            columns.put(position, call.result(rows, neverEmpty, block, annotations)));
    AggregateCallWriter writer =
        new AggregateCallWriter(rows, input::expression, neverEmpty, block, annotations);
    results.forEach(
        (position, result) -> {
          PigExpression filter =
              result.filter() == null
                  ? conditions.getOrDefault(position, PigExpression.literal(true))
                  : rows.expression(result.filter());
          if (result.calls().size() == 1) {
            PigExpression expression = writer.write(result, result.calls().get(0), filter);
            columns.put(
                position,
                new PigRelation.Column(
                    result.name(),
                    result.ofBooleans()
                        ? expression.compare(Expression.Op.EQUAL, PigExpression.literal(1))
                        : expression));
            return;
          }
          annotations.note(
              "Pig has no variance or standard deviation. They follow from the count, the sum and the sum of squares.");
          for (Call call : result.calls()) {
            String name =
                call.function().toLowerCase(Locale.ROOT)
                    + "_"
                    + rows.column(requireNonNull(call.argument())).name();
            PigRelation.Column part =
                new PigRelation.Column(name, writer.write(result, call, filter));
            varianceParts
                .computeIfAbsent(position, unused -> new ArrayList<>())
                .add(addIfAbsent(part, columns));
          }
        });
    return columns;
  }

  /**
   * Computes the variances and standard deviations from their partial {@link #results}, so that
   * every aggregate is at its position.
   */
  PigRelation finish(PigRelation grouped) {
    if (varianceParts.isEmpty()) {
      return grouped;
    }
    PigRelation sums = grouped.ensureFields("sums", script);
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(sums.columns());
    varianceParts.forEach(
        (position, parts) -> {
          BagAggregate result = requireNonNull(results.get(position));
          columns.put(
              position,
              new PigRelation.Column(
                  result.name(),
                  VarianceTranslator.of(
                      result.sqlCall().getAggregation().getKind(),
                      sums.expression(parts.get(0)),
                      sums.expression(parts.get(1)),
                      sums.expression(parts.get(2)))));
        });
    return sums.with(columns)
        .withComment(
            NodeComment.of("The variance or standard deviation of each group, from its sums"),
            List.of());
  }

  /**
   * Adds an argument and returns its position, reusing an earlier argument that has the same
   * expression.
   */
  int addArgument(String name, PigExpression expression) {
    return addIfAbsent(new PigRelation.Column(name, expression), arguments);
  }

  /** The first argument of a call, converted so that Pig aggregates it as SQL does. */
  PigRelation.Column argument(AggregateCall call) {
    int index = call.getArgList().get(0);
    RelDataType type = inputType.getFieldList().get(index).getType();
    PigExpression expression = input.expression(index);
    if (SqlTypeUtil.isDecimal(type)
        && expression.type().equals(PigType.DOUBLE)
        && call.getAggregation().getKind() == SqlKind.SUM
        && script.guards().needs(Guard.DECIMALS)) {
      expression = VarianceTranslator.exact(expression);
    }
    return input
        .column(index)
        .with(
            call.isDistinct()
                ? input.rexTranslator(script.deferringNotesTo(notes)).asKey(expression, type)
                : expression);
  }

  private static int addIfAbsent(
      PigRelation.Column column, Map<Integer, PigRelation.Column> columns) {
    for (Map.Entry<Integer, PigRelation.Column> earlier : columns.entrySet()) {
      if (earlier.getValue().expression().value().equals(column.expression().value())) {
        return earlier.getKey();
      }
    }
    int position = FIRST_HELPER_POSITION + columns.size();
    columns.put(position, column);
    return position;
  }

  /**
   * Translates the ORDER BY of STRING_AGG, adding its sort keys and null flags as arguments. NULL
   * values are left out of the list.
   */
  private SortKeyTranslator order(AggregateCall call, PigExpression value) {
    if (!BagAggregate.isArray(call)
        && !(input.expression(call.getArgList().get(1)).constant() instanceof String)) {
      throw RexTranslator.unsupported("STRING_AGG with a separator that is not a constant")
          .toException();
    }
    SortedMap<Integer, PigRelation.Column> keys = new TreeMap<>();
    List<RelFieldCollation> order = new ArrayList<>();
    for (RelFieldCollation key : call.getCollation().getFieldCollations()) {
      PigRelation.Column column = input.column(key.getFieldIndex());
      int position = addArgument(column.name(), column.expression());
      keys.put(
          position,
          column.expression().equals(value) && BagAggregate.skipsNulls(call)
              ? column.with(value.notNull())
              : column);
      order.add(key.withFieldIndex(position));
    }
    SortKeyTranslator sortKeys = new SortKeyTranslator(order, input.with(keys), script);
    PigRelation flagged = sortKeys.addFlags(input.with(keys));
    flagged.columns().forEach((position, column) -> arguments.putIfAbsent(position, column));
    input = flagged.with(input.columns());
    return sortKeys;
  }
}
