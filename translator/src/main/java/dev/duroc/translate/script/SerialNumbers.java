package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The numbers that auto-increment columns give, for the tables whose rows the file inserts. */
final class SerialNumbers {
  /** The highest number so far, by table. */
  private final Map<String, Long> highest = FileTables.byName();

  void start(TableDefinition table) {
    highest.put(table.name(), table.firstSerial() - 1);
  }

  /** Records that a table has got rows whose numbers are not known. */
  void forget(String table) {
    highest.remove(table);
  }

  /** Counts the rows of an INSERT that is not translated. */
  void skip(TableDefinition table, SqlStatement.InsertValues insert) {
    List<String> given =
        insert.columns().isEmpty()
            ? Lists.transform(table.columns(), Table.Column::name)
            : Lists.transform(insert.columns(), SqlToken::unquoted);
    for (String serial : table.serials()) {
      boolean omitted = insert.columns().isEmpty() && insert.rows().get(0).size() < given.size();
      int position = omitted ? -1 : Iterables.indexOf(given, serial::equalsIgnoreCase);
      for (List<ValuesItem> row : insert.rows()) {
        number(
            table,
            serial,
            position < 0 || position >= row.size()
                ? new ValuesItem.Default(Span.NOWHERE)
                : row.get(position));
      }
    }
  }

  /** Returns a row's value for a column, with the next number in place of DEFAULT or NULL. */
  @CanIgnoreReturnValue
  ValuesItem number(@Nullable TableDefinition table, String column, ValuesItem item) {
    if (table == null || !table.serials().contains(column)) {
      return item;
    } else if (table.isZeroForSerial(column, item)) {
      return number(table, column, new ValuesItem.Default(item.span()));
    } else if (item instanceof ValuesItem.Literal literal
        && literal.value() instanceof Number given) {
      highest.computeIfPresent(table.name(), (name, last) -> Math.max(last, given.longValue()));
      return item;
    } else if (item instanceof ValuesItem.Default
        || (item instanceof ValuesItem.Literal literal && literal.value() == null)) {
      Long next = highest.computeIfPresent(table.name(), (name, last) -> last + 1);
      return next == null
          ? new ValuesItem.Default(item.span())
          : new ValuesItem.Literal(item.span(), next, SqlTypeName.BIGINT);
    }
    forget(table.name());
    return item;
  }
}
