package dev.duroc.database;

import dev.duroc.catalog.Declaration;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Tokens;
import dev.duroc.statement.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Works out the fields that cells stand for, and those of columns that are given none. */
final class Cells {
  /** The defaults that need be worked out only once for many rows: the time, or a cast literal. */
  private static final Pattern STEADY =
      Pattern.compile(
          "(?is)\\(?((now|current_\\w+|localtime\\w*)(\\(\\d?\\))?|'[^']*'::[\\w ]+|-?[\\d.]+)\\)?");

  private final Declaration table;
  private final Fields fields;
  private final Map<Integer, @Nullable String> steadyDefaults = new HashMap<>();

  Cells(Declaration table) {
    this.table = table;
    this.fields = new Fields(table);
  }

  Fields fields() {
    return fields;
  }

  @Nullable String of(int position, Cell cell, Step step) {
    try {
      if (cell instanceof Cell.Literal literal) {
        fields.requireAssignable(position, literal.type());
        return fields.of(position, literal.value(), literal.type());
      } else if (cell instanceof Cell.Parameter) {
        return fields.of(position, step.argumentsIn(cell.span()).get(0), SqlTypeName.VARCHAR);
      } else if (cell instanceof Cell.Default) {
        return byDefault(position, step);
      }
      Rows rows = new Splice(step).add("SELECT ").add(cell.span()).plan();
      Function<@Nullable Object[], @Nullable String[]> toRow =
          fields.from(rows.types(), List.of(position));
      List<@Nullable String> only = new ArrayList<>();
      rows.forEach(values -> only.add(toRow.apply(values)[position]));
      return only.get(0);
    } catch (DurocException e) {
      throw e.orAt(cell.span());
    }
  }

  /** Gives their defaults to the columns of a row that are not among {@code given}. */
  void complete(@Nullable String[] row, List<Integer> given, Step step) {
    for (int position = 0; position < row.length && given.size() < row.length; position++) {
      if (!given.contains(position)) {
        row[position] = byDefault(position, step);
      }
    }
  }

  /** Has the time, say, worked out again for the next row. */
  void forgetDefaults() {
    steadyDefaults.clear();
  }

  private @Nullable String byDefault(int position, Step step) {
    Span expression = table.defaults().get(table.columns().get(position).name());
    if (expression == null || steadyDefaults.containsKey(position)) {
      return steadyDefaults.get(position);
    }
    Cell cell = Cell.parse(new Tokens(expression));
    String field = cell instanceof Cell.Default ? null : of(position, cell, step);
    if (cell instanceof Cell.Literal || STEADY.matcher(expression.text()).matches()) {
      steadyDefaults.put(position, field);
    }
    return field;
  }
}
