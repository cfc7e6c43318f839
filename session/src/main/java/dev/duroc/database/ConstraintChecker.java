package dev.duroc.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.statement.SqlStatement;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of a table to NOT NULL and to its keys, and numbers them where it has a SERIAL.
 */
final class ConstraintChecker implements AutoCloseable {
  private record Key(List<Table.Column> columns, UniqueKeySet seen) {}

  private final TableDefinition table;
  private final RowEncoder encoder;
  private final List<Key> keys = new ArrayList<>();

  /** The highest number in each SERIAL column, by its position. */
  private final Map<Integer, Long> highest = new HashMap<>();

  /** The constraints of a table that has no rows so far. */
  ConstraintChecker(TableDefinition table) {
    this.table = table;
    this.encoder = new RowEncoder(table);
    for (List<String> names :
        Iterables.concat(List.of(table.keys().primary()), table.keys().unique())) {
      if (!names.isEmpty()) {
        keys.add(new Key(names.stream().map(this::column).toList(), new UniqueKeySet()));
      }
    }
    table.serials().forEach(name -> highest.put(column(name).position(), table.firstSerial() - 1));
  }

  /** Whether it matters which rows the table has. */
  boolean needRows() {
    return !keys.isEmpty() || !highest.isEmpty();
  }

  /** Takes note of a row that the table has. */
  void remember(@Nullable String[] row) {
    note(row, /* mustBeNew= */ false);
  }

  /** Numbers a row that is about to be written, checks it and takes note of it. */
  void admit(@Nullable String[] row) {
    highest.forEach(
        (position, last) -> {
          if (row[position] == null) {
            row[position] = encoder.of(position, last + 1, SqlTypeName.BIGINT);
          }
        });
    for (Table.Column column : table.columns()) {
      if (!column.nullable() && row[column.position()] == null) {
        throw WriteErrors.missingValue(table, column);
      }
    }
    note(row, /* mustBeNew= */ true);
  }

  /** Tells the rows that an INSERT passes over, which with no such clause are none. */
  Predicate<@Nullable String[]> passedOver(SqlStatement.@Nullable OnConflict clause) {
    if (clause == null) {
      return row -> false;
    }
    Set<Table.Column> named =
        clause.key().stream()
            .map(name -> table.columns().get(encoder.position(name.unquoted(), name.span())))
            .collect(toSet());
    List<Key> chosen =
        keys.stream()
            .filter(key -> named.isEmpty() || named.equals(Set.copyOf(key.columns())))
            .toList();
    if (chosen.isEmpty() && !named.isEmpty()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "these columns are not a key of `" + table.name() + "`")
          .at(clause.span())
          .fix("name those of a PRIMARY KEY or a UNIQUE, which `SHOW KEYS` lists")
          .toException();
    }
    return row -> {
      if (!chosen.stream().allMatch(key -> key.seen().isInMemory())) {
        throw Diagnostic.unsupported(
                "ON CONFLICT for a table of more than " + UniqueKeySet.MOST_IN_MEMORY + " rows")
            .at(clause.span())
            .fix("leave out the rows that are there with `WHERE NOT EXISTS`")
            .toException();
      }
      return chosen.stream().anyMatch(key -> key.seen().contains(valueOf(key, row)));
    };
  }

  /**
   * Fails if a row that was admitted repeats a key, which in a large table does not show at once.
   */
  void checkKeys() {
    for (Key key : keys) {
      key.seen()
          .findRepeat()
          .ifPresent(
              value -> {
                throw WriteErrors.duplicateKey(table, key.columns(), rowOf(key, value));
              });
    }
  }

  private void note(@Nullable String[] row, boolean mustBeNew) {
    highest.replaceAll(
        (position, last) -> {
          String field = row[position];
          return field == null
              ? last
              : Math.max(last, requireNonNullElse(Longs.tryParse(field), last));
        });

    for (Key key : keys) {
      String value = valueOf(key, row);
      if (value != null && key.seen().addIsRepeat(value, mustBeNew) && mustBeNew) {
        throw WriteErrors.duplicateKey(table, key.columns(), row);
      }
    }
  }

  /** A text that equal keys share, or null for a key with a NULL, which equals no other. */
  private static @Nullable String valueOf(Key key, @Nullable String[] row) {
    StringBuilder value = new StringBuilder();
    for (Table.Column column : key.columns()) {
      String field = row[column.position()];
      if (field == null) {
        return null;
      } else if (column.type().name() == SqlTypeName.DECIMAL) {
        field = new BigDecimal(field).stripTrailingZeros().toString();
      }
      value.append(field.length()).append(':').append(field);
    }
    return value.toString();
  }

  /** A row that has only the fields from which {@link #valueOf} made a value. */
  private @Nullable String[] rowOf(Key key, String value) {
    @Nullable String[] row = new String[encoder.width()];
    int at = 0;
    for (Table.Column column : key.columns()) {
      int start = value.indexOf(':', at) + 1;
      at = start + Integer.parseInt(value, at, start - 1, 10);
      row[column.position()] = value.substring(start, at);
    }
    return row;
  }

  @Override
  public void close() {
    keys.forEach(key -> key.seen().close());
  }

  private Table.Column column(String name) {
    return table.columns().get(encoder.position(name, table.span()));
  }
}
