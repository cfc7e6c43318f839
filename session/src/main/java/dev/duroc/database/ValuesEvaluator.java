package dev.duroc.database;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the items of VALUES and SET to fields, and supplies the defaults of omitted columns.
 */
final class ValuesEvaluator {
  /**
   * Default expressions that need be evaluated only once for many rows: the current time, or a
   * literal with an optional cast.
   */
  private static final Pattern STABLE_DEFAULT =
      Pattern.compile(
          "(?is)\\(?((now|current_\\w+|localtime\\w*)(\\(\\d?\\))?|'[^']*'::[\\w ]+|-?[\\d.]+)\\)?");

  private final TableDefinition table;
  private final RowEncoder encoder;
  private final Map<Integer, @Nullable String> cachedDefaults = new HashMap<>();

  ValuesEvaluator(TableDefinition table, SqlClock clock) {
    this.table = table;
    this.encoder = new RowEncoder(table, clock);
  }

  RowEncoder encoder() {
    return encoder;
  }

  @Nullable String evaluate(int position, ValuesItem item, StatementContext context) {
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
      ParsedSql expression = ((ValuesItem.Computed) item).expression();
      ValuesItem.Literal time = timeLiteral(expression);
      if (time != null) {
        return evaluate(position, time, context);
      }
      RowSource rows = context.query(DmlQueries.valueOf(expression));
      Function<@Nullable Object[], @Nullable String[]> toRow =
          encoder.converter(rows.types(), List.of(position));
      List<@Nullable String> only = new ArrayList<>();
      rows.forEach(values -> only.add(toRow.apply(values)[position]));
      return only.get(0);
    } catch (DurocException e) {
      throw e.orAt(item.span());
    }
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

  /** Fills in the defaults of the columns that are not in {@code given}. */
  void fillDefaults(@Nullable String[] row, List<Integer> given, StatementContext context) {
    for (int position = 0; position < row.length && given.size() < row.length; position++) {
      if (!given.contains(position)) {
        row[position] = defaultValue(position, context);
      }
    }
  }

  /**
   * Clears the cached defaults, so that the current time, for example, is evaluated again for the
   * next row.
   */
  void clearCachedDefaults() {
    cachedDefaults.clear();
  }

  private @Nullable String defaultValue(int position, StatementContext context) {
    Span expression = table.defaults().get(table.columns().get(position).name());
    if (expression == null || cachedDefaults.containsKey(position)) {
      return cachedDefaults.get(position);
    }
    ValuesItem item = SqlParser.value(expression);
    String field = item instanceof ValuesItem.Default ? null : evaluate(position, item, context);
    if (item instanceof ValuesItem.Literal || STABLE_DEFAULT.matcher(expression.text()).matches()) {
      cachedDefaults.put(position, field);
    }
    return field;
  }
}
