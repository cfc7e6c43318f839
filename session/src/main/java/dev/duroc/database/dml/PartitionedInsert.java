package dev.duroc.database.dml;

import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.TableRules;
import dev.duroc.database.store.DatasetWriter;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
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
record PartitionedInsert(List<Integer> keys, Map<Integer, @Nullable String> fixed) {
  /** Resolves the keys that a statement names. {@code field} converts a value for a column. */
  static <T> PartitionedInsert of(
      TableRules rules,
      List<Map.Entry<String, Optional<T>>> named,
      BiFunction<Integer, T, @Nullable String> field,
      Span span) {
    TableDefinition table = rules.target().table();
    List<Integer> keys =
        table.storage().partitionKeys().stream()
            .map(key -> rules.encoder().position(key, span))
            .toList();
    Map<Integer, @Nullable String> fixed = new HashMap<>();
    Set<Integer> unnamed = new HashSet<>(keys);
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
      key.getValue().ifPresent(value -> fixed.put(position, field.apply(position, value)));
    }
    return new PartitionedInsert(keys, fixed);
  }

  /** Fails if the rows, which have the columns at some positions, also give a key that is fixed. */
  void requireNotFixed(List<Integer> positions, Span span) {
    if (!Collections.disjoint(positions, fixed.keySet())) {
      throw Diagnostic.error(
              ErrorCode.DUPLICATE_NAME,
              "a partition key is given both for the statement and in its rows")
          .at(span)
          .fix("leave it out of the rows")
          .toException();
    }
  }

  /** Sorts a query's rows by their partitions, so that each of those gets one file. */
  RelNode sorted(RelNode plan, List<Integer> positions) {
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
