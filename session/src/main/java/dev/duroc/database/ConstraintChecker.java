package dev.duroc.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.duroc.catalog.ColumnType;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.date.IntervalFunctions;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqltype.ArrayLiteralParser;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.TemporalType;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Interval;
import dev.duroc.value.SqlClock;
import dev.duroc.value.Tuple;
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
 * Enforces a table's NOT NULL and key constraints, and generates the values of its SERIAL columns.
 */
final class ConstraintChecker implements AutoCloseable {
  private record Key(List<Table.Column> columns, UniqueKeySet seen) {}

  private final TableDefinition table;
  private final RowEncoder encoder;
  private final List<Key> keys = new ArrayList<>();

  /** The highest value in each SERIAL column, by column position. */
  private final Map<Integer, Long> highestSerials = new HashMap<>();

  /** Creates a checker that has seen no rows yet. */
  ConstraintChecker(TableDefinition table, SqlClock clock) {
    this.table = table;
    this.encoder = new RowEncoder(table, clock);
    for (List<String> names :
        Iterables.concat(List.of(table.keys().primary()), table.keys().unique())) {
      if (!names.isEmpty()) {
        keys.add(new Key(names.stream().map(this::column).toList(), new UniqueKeySet()));
      }
    }
    table
        .serials()
        .forEach(name -> highestSerials.put(column(name).position(), table.firstSerial() - 1));
  }

  /** Whether the checker needs to see the table's existing rows. */
  boolean needsExistingRows() {
    return !keys.isEmpty() || !highestSerials.isEmpty();
  }

  /** Records a row that is already in the table. */
  void addExisting(@Nullable String[] row) {
    recordRow(row, /* mustBeNew= */ false);
  }

  /**
   * Fills in the SERIAL columns of a row that is about to be written, then checks and records the
   * row.
   */
  void addNew(@Nullable String[] row) {
    highestSerials.forEach(
        (position, last) -> {
          if (row[position] == null) {
            row[position] = encoder.encode(position, last + 1, BasicType.BIGINT);
          }
        });
    for (Table.Column column : table.columns()) {
      if (!column.nullable() && row[column.position()] == null) {
        throw WriteErrors.missingValue(table, column);
      }
    }
    recordRow(row, /* mustBeNew= */ true);
  }

  /**
   * Returns a predicate for the rows that an INSERT skips because of ON CONFLICT. Without that
   * clause, no row is skipped.
   */
  Predicate<@Nullable String[]> conflictFilter(SqlStatement.@Nullable OnConflict clause) {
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
                "ON CONFLICT for a table of more than " + UniqueKeySet.MAX_IN_MEMORY + " rows")
            .at(clause.span())
            .fix("leave out the rows that are there with `WHERE NOT EXISTS`")
            .toException();
      }
      return chosen.stream().anyMatch(key -> key.seen().contains(encodeKey(key, row)));
    };
  }

  /**
   * Fails if an added row has a duplicate key. In a large table, duplicates are not detected as
   * rows are added.
   */
  void checkKeys() {
    for (Key key : keys) {
      key.seen()
          .findDuplicate()
          .ifPresent(
              value -> {
                throw WriteErrors.duplicateKey(table, key.columns(), decodeKey(key, value));
              });
    }
  }

  private void recordRow(@Nullable String[] row, boolean mustBeNew) {
    highestSerials.replaceAll(
        (position, last) -> {
          String field = row[position];
          return field == null
              ? last
              : Math.max(last, requireNonNullElse(Longs.tryParse(field), last));
        });

    for (Key key : keys) {
      String value = encodeKey(key, row);
      if (value != null && key.seen().addAndCheckDuplicate(value, mustBeNew) && mustBeNew) {
        throw WriteErrors.duplicateKey(table, key.columns(), row);
      }
    }
  }

  /**
   * Encodes a key so that equal keys give equal strings. Returns null for a key that contains NULL,
   * which equals no other key.
   */
  private static @Nullable String encodeKey(Key key, @Nullable String[] row) {
    StringBuilder value = new StringBuilder();
    for (Table.Column column : key.columns()) {
      String field = row[column.position()];
      if (field == null) {
        return null;
      }
      field = canonical(column.type(), field);
      value.append(field.length()).append(':').append(field);
    }
    return value.toString();
  }

  /** Returns the one spelling of all the fields that equal this one. */
  private static String canonical(ColumnType type, String field) {
    ColumnType element = type.element();
    if (element != null) {
      Tuple texts = new Tuple(ArrayLiteralParser.parse(field).toArray());
      return TypedValueFormatter.array(
          texts, text -> canonical(element, (String) text), /* ofArrays= */ false);
    } else if (type.name() == SqlTypeName.DECIMAL) {
      return new BigDecimal(field).stripTrailingZeros().toString();
    } else if (type.scalar() == TemporalType.INTERVAL
        && type.parse(field) instanceof Interval interval) {
      return IntervalFunctions.justify(interval).toString();
    }
    return field;
  }

  /** The inverse of {@link #encodeKey}: returns a row in which only the key's fields are set. */
  private @Nullable String[] decodeKey(Key key, String value) {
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
