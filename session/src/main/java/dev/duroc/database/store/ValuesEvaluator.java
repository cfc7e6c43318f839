package dev.duroc.database.store;

import dev.duroc.algebra.FileScans;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the items of VALUES and SET to fields, and supplies the defaults of omitted columns. It
 * lasts no longer than a transaction, in which the current time is therefore one value.
 */
public final class ValuesEvaluator {
  private static final int MAX_COMPILED = 100;

  /**
   * The functions whose value is fixed when they are compiled, and differs in the next statement.
   */
  private static final Pattern PER_STATEMENT = Pattern.compile("(?i)currval|statement_timestamp");

  private final TableDefinition table;
  private final RowEncoder encoder;
  private final Map<Integer, ValuesItem> defaults = new HashMap<>();

  /** The expressions that read no table and no parameter, by their text. */
  private final Map<String, RowExpression> compiled = new HashMap<>();

  public ValuesEvaluator(TableDefinition table, SqlClock clock) {
    this.table = table;
    this.encoder = new RowEncoder(table, clock);
  }

  public RowEncoder encoder() {
    return encoder;
  }

  public @Nullable String evaluate(int position, ValuesItem item, StatementContext context) {
    return evaluate(position, item, UnaryOperator.identity(), context);
  }

  /**
   * Evaluates an item. If that takes a query, {@code scope} adds what the statement defines around
   * it.
   */
  public @Nullable String evaluate(
      int position, ValuesItem item, UnaryOperator<ParsedSql> scope, StatementContext context) {
    try {
      if (item instanceof ValuesItem.Literal literal) {
        SqlType type = SqlTypes.of(literal.type());
        encoder.requireAssignable(position, type);
        return encoder.encode(position, literal.value(), type);
      } else if (item instanceof ValuesItem.Parameter parameter) {
        return assign(position, context.argument(parameter), context);
      } else if (item instanceof ValuesItem.Default) {
        return defaultValue(position, context);
      }
      return compute(position, ((ValuesItem.Computed) item).expression(), scope, context);
    } catch (DurocException e) {
      throw e.orAt(item.span());
    }
  }

  /** Fills in the defaults of the columns that are not in {@code given}. */
  public void fillDefaults(@Nullable String[] row, List<Integer> given, StatementContext context) {
    for (int position = 0; position < row.length && given.size() < row.length; position++) {
      if (!given.contains(position)) {
        row[position] = defaultValue(position, context);
      }
    }
  }

  public @Nullable String defaultValue(int position, StatementContext context) {
    Span text = table.defaults().get(table.columns().get(position).name());
    ValuesItem item =
        text == null ? null : defaults.computeIfAbsent(position, unused -> SqlParser.value(text));
    return item == null || item instanceof ValuesItem.Default
        ? null
        : evaluate(position, item, context);
  }

  private @Nullable String compute(
      int position,
      ParsedSql expression,
      UnaryOperator<ParsedSql> scope,
      StatementContext context) {
    RowExpression function = compiled.get(expression.span().text());
    if (function == null) {
      ValuesItem.Literal time = timeLiteral(expression);
      if (time != null) {
        return evaluate(position, time, context);
      }
      ParsedSql query =
          new ParsedSql(
              expression.span(),
              expression.index(),
              () -> SqlTrees.select(List.of(expression.newTree()), null, null));
      RelNode plan =
          (expression.tables().isEmpty()
                  ? context.expressionPlanner().prepare(query)
                  : context.sql().prepare(scope.apply(query)))
              .requireBound()
              .plan();
      if (!FileScans.isPipeline(plan)) {
        RowSource rows = context.rows(plan);
        List<@Nullable Object> values = new ArrayList<>();
        rows.forEach(row -> values.add(row[0]));
        return encoder.assigner(position, rows.types().get(0)).encode(values.get(0));
      }
      function = RowExpression.of(plan, context);
      if (compiled.size() < MAX_COMPILED
          && !expression.index().hasParametersIn(expression.span())
          && !PER_STATEMENT.matcher(expression.span().text()).find()) {
        compiled.put(expression.span().text(), function);
      }
    }
    return encoder.assigner(position, function.type()).encode(function.evaluate(Tuple.of()));
  }

  /**
   * Converts a parameter from its own type if the column takes that type, and otherwise reads its
   * text. Bytes are always read from their text, which a text column keeps.
   */
  private @Nullable String assign(
      int position, ParameterValue parameter, StatementContext context) {
    String text = parameter.text();
    SqlType type = parameter.type() == null ? null : TypeNames.find(parameter.type()).orElse(null);
    Object value =
        text != null
                && type != null
                && type != BinaryType.BYTEA
                && encoder.isAssignable(position, type)
            ? type.parse(text, context.host().timeZone())
            : null;
    return type == null || value == null
        ? encoder.encode(position, text, BasicType.TEXT)
        : encoder.encode(position, value, type);
  }

  /** Reads a literal such as {@code DATE '2024-01-31'} without a query, as dumps have many. */
  private static ValuesItem.@Nullable Literal timeLiteral(ParsedSql expression) {
    if (expression.newTree() instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operand(0) instanceof SqlCharStringLiteral text
        && cast.<SqlDataTypeSpec>operand(1)
            .getTypeNameSpec()
            .toString()
            .matches("(?i)DATE|TIME|TIMESTAMP")) {
      SqlType type =
          TypeNames.find(cast.<SqlDataTypeSpec>operand(1).getTypeNameSpec().toString())
              .orElseThrow();
      Object value = type.parse(text.getValueAs(String.class), SqlTimeZone.UTC);
      return value == null
          ? null
          : new ValuesItem.Literal(expression.span(), value, type.typeName());
    }
    return null;
  }
}
