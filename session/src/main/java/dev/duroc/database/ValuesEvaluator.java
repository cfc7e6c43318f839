package dev.duroc.database;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.statement.ValuesItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Works out the fields that cells stand for, and those of columns that are given none. */
final class ValuesEvaluator {
  /** The defaults that need be worked out only once for many rows: the time, or a cast literal. */
  private static final Pattern STEADY =
      Pattern.compile(
          "(?is)\\(?((now|current_\\w+|localtime\\w*)(\\(\\d?\\))?|'[^']*'::[\\w ]+|-?[\\d.]+)\\)?");

  private final TableDefinition table;
  private final RowEncoder encoder;
  private final Map<Integer, @Nullable String> steadyDefaults = new HashMap<>();

  ValuesEvaluator(TableDefinition table) {
    this.table = table;
    this.encoder = new RowEncoder(table);
  }

  RowEncoder encoder() {
    return encoder;
  }

  @Nullable String of(int position, ValuesItem item, StatementContext context) {
    try {
      if (item instanceof ValuesItem.Literal literal) {
        encoder.requireAssignable(position, literal.type());
        return encoder.of(position, literal.value(), literal.type());
      } else if (item instanceof ValuesItem.Parameter) {
        return encoder.of(position, context.argumentsIn(item.span()).get(0), SqlTypeName.VARCHAR);
      } else if (item instanceof ValuesItem.Default) {
        return byDefault(position, context);
      }
      RowSource rows = new DmlQueryBuilder(context).add("SELECT ").add(item.span()).plan();
      Function<@Nullable Object[], @Nullable String[]> toRow =
          encoder.from(rows.types(), List.of(position));
      List<@Nullable String> only = new ArrayList<>();
      rows.forEach(values -> only.add(toRow.apply(values)[position]));
      return only.get(0);
    } catch (DurocException e) {
      throw e.orAt(item.span());
    }
  }

  /** Gives their defaults to the columns of a row that are not among {@code given}. */
  void complete(@Nullable String[] row, List<Integer> given, StatementContext context) {
    for (int position = 0; position < row.length && given.size() < row.length; position++) {
      if (!given.contains(position)) {
        row[position] = byDefault(position, context);
      }
    }
  }

  /** Has the time, say, worked out again for the next row. */
  void forgetDefaults() {
    steadyDefaults.clear();
  }

  private @Nullable String byDefault(int position, StatementContext context) {
    Span expression = table.defaults().get(table.columns().get(position).name());
    if (expression == null || steadyDefaults.containsKey(position)) {
      return steadyDefaults.get(position);
    }
    ValuesItem item = ValuesItem.parse(new SqlTokenStream(expression));
    String field = item instanceof ValuesItem.Default ? null : of(position, item, context);
    if (item instanceof ValuesItem.Literal || STEADY.matcher(expression.text()).matches()) {
      steadyDefaults.put(position, field);
    }
    return field;
  }
}
