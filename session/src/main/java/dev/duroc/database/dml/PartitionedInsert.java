package dev.duroc.database.dml;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.store.DatasetWriter;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqltype.BasicType;
import dev.duroc.storage.fs.FilePath;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.util.ImmutableIntList;
import org.jspecify.annotations.Nullable;

/**
 * Which partitions of a table an INSERT writes to.
 *
 * @param keys the positions of the table's partition keys, outermost first
 * @param fixed the fields that the statement gives to some of those keys, for all its rows
 */
public record PartitionedInsert(List<Integer> keys, Map<Integer, @Nullable String> fixed) {
  /** Resolves the keys that HCatStorer's argument names. */
  public static PartitionedInsert of(
      TableDefinition table, RowEncoder encoder, Map<String, String> values, Span span) {
    return of(
        table,
        values.entrySet().stream()
            .map(key -> Map.entry(key.getKey(), Optional.of(key.getValue())))
            .toList(),
        (position, value) -> encoder.encode(position, value, BasicType.TEXT),
        span);
  }

  /** Resolves the keys that a statement names. {@code field} converts a value for a column. */
  @CanIgnoreReturnValue
  public static <T> PartitionedInsert of(
      TableDefinition table,
      List<Map.Entry<String, Optional<T>>> named,
      BiFunction<Integer, T, @Nullable String> field,
      Span span) {

    List<Integer> keys =
        table.storage().partitionKeys().stream()
            .map(key -> table.column(key).orElseThrow().position())
            .toList();
    Map<Integer, @Nullable String> fixed = new HashMap<>();
    Set<Integer> unnamed = new HashSet<>(keys);
    int lastDynamic = -1;
    for (Map.Entry<String, Optional<T>> key : named) {
      int position = table.column(key.getKey()).map(Table.Column::position).orElse(-1);
      if (!unnamed.remove(position)) {
        throw Diagnostic.error(
                ErrorCode.UNKNOWN_FIELD,
                "`"
                    + key.getKey()
                    + (keys.contains(position)
                        ? "` is named twice"
                        : "` is no partition key of `" + table.name() + "`"))
            .at(span)
            .because(
                keys.isEmpty()
                    ? "it is not declared with PARTITIONED BY"
                    : "its keys are " + String.join(", ", table.storage().partitionKeys()))
            .toException();
      }
      if (key.getValue().isEmpty() && keys.indexOf(position) < lastDynamic) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT, "the partition keys are not in the table's order")
            .at(span)
            .because("each row gives them as " + String.join(", ", table.storage().partitionKeys()))
            .fix("write them, and their values, in that order")
            .toException();
      }
      lastDynamic = key.getValue().isEmpty() ? keys.indexOf(position) : lastDynamic;
      key.getValue().ifPresent(value -> fixed.put(position, field.apply(position, value)));
    }
    return new PartitionedInsert(keys, fixed);
  }

  /** Fails if the rows, which have the columns at some positions, also give a key that is fixed. */
  public void requireNotFixed(List<Integer> positions, Span span) {
    if (!Collections.disjoint(positions, fixed.keySet())) {
      throw Diagnostic.error(
              ErrorCode.DUPLICATE_NAME,
              "a partition key is given both for the statement and in its rows")
          .at(span)
          .fix("leave it out of the rows")
          .toException();
    }
  }

  /**
   * The columns that the values of a row go to: those that are listed, or else all but the fixed
   * keys.
   */
  public List<Integer> positions(
      TableDefinition table,
      List<SqlToken> listed,
      int count,
      Supplier<List<Integer>> ofListed,
      Span values) {
    List<Integer> positions =
        listed.isEmpty()
            ? table.columns().stream()
                .map(Table.Column::position)
                .filter(position -> !fixed.containsKey(position))
                .toList()
            : ofListed.get();
    requireNotFixed(positions, values);
    if (positions.size() != count) {
      throw WriteErrors.wrongCount(
          table.withOnly(column -> positions.contains(column.position())), listed, count, values);
    }
    return positions;
  }

  /** The field of each key, if all are fixed. */
  public List<@Nullable String> fixedValues() {
    return keys.stream().<@Nullable String>map(key -> fixed.get(key)).toList();
  }

  /** Sorts a query's rows by their partitions, so that each of those gets one file. */
  public RelNode sorted(RelNode plan, List<Integer> positions) {
    List<Integer> fields =
        keys.stream().map(positions::indexOf).filter(field -> field >= 0).toList();
    return fields.isEmpty()
        ? plan
        : LogicalSort.create(plan, RelCollations.of(ImmutableIntList.copyOf(fields)), null, null);
  }

  /**
   * What INSERT OVERWRITE replaces, as in Hive: the partition that it names, or those it wrote to.
   */
  Collection<FilePath> overwritten(DatasetWriter writer, int width) {
    @Nullable String[] row = new String[width];
    fixed.forEach((position, field) -> row[position] = field);
    return fixed.size() == keys.size()
        ? List.of(writer.folderOf(row, keys.size()))
        : writer.written();
  }
}
