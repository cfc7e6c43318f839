package dev.duroc.session.run;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.duroc.algebra.Dataset;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.FileScans;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.algebra.RelNodes;
import dev.duroc.engine.QueryExecution;
import dev.duroc.stage.required.RequiredProperties;
import java.net.URI;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a query's rows while its plan depends on column types inferred from a sample. If an
 * inferred type proves wrong in that time, no row has been returned, and the query can be planned
 * again. A short result is simply held. For a long one, the columns that it streams are first read
 * to their end. A JVM remembers the columns that have passed in all the rows of a file's version.
 */
final class InferredTypeCheck {
  private static final int HELD_BACK_ROWS = 1000;

  /**
   * The columns whose every value has been found to fit, each with its format and its files'
   * versions.
   */
  private static final Set<List<Object>> CHECKED =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder().maximumSize(10_000).<List<Object>, Boolean>build().asMap());

  private InferredTypeCheck() {}

  /**
   * Returns the rows of an execution's only plan, once its inferred types have been checked.
   *
   * @param runner runs another plan to its end
   */
  static Iterator<@Nullable Object[]> checkedRows(
      RelNode plan, QueryExecution execution, Consumer<RelNode> runner) {
    Iterator<@Nullable Object[]> rows = execution.rows(0);
    if (FileScans.in(plan).stream().noneMatch(InferredTypeCheck::hasSampledTypes)) {
      return rows;
    }
    List<@Nullable Object[]> first = Lists.newArrayList(Iterators.limit(rows, HELD_BACK_ROWS));
    if (rows.hasNext()) {
      checkStreamedScans(execution.optimized(0), RequiredProperties.EVERYTHING, runner);
    }
    return Iterators.concat(first.iterator(), rows);
  }

  /** An aggregate, a sort and a limit have read all that they will before they return a row. */
  private static void checkStreamedScans(
      RelNode node, RequiredProperties required, Consumer<RelNode> runner) {
    if (node instanceof FileScan scan && hasSampledTypes(scan)) {
      check(scan, required, runner);
    } else if (!(node instanceof Sort sort && sort.fetch != null)) {
      for (int input = 0; input < node.getInputs().size(); input++) {
        RequiredProperties ofInput = required.onInput(node, input);
        if (!ofInput.exhaustive()) {
          checkStreamedScans(node.getInput(input), ofInput, runner);
        }
      }
    }
  }

  private static void check(FileScan scan, RequiredProperties required, Consumer<RelNode> runner) {
    Map<URI, FileVersion> versions =
        Map.copyOf(
            Maps.transformValues(
                scan.location().plannedVersions(), version -> version.withFingerprint(null)));
    boolean memorable =
        !versions.isEmpty()
            && versions.values().stream().allMatch(FileVersion::isSettled)
            && !(scan.format() instanceof Dataset);
    List<Integer> fields = required.fields(scan);
    List<List<Object>> keys =
        fields.stream()
            .map(field -> List.of(versions, scan.format(), scan.columns().get(field)))
            .toList();
    if (memorable && !keys.isEmpty() && CHECKED.containsAll(keys)) {
      return;
    }
    // A value in a row that the query rejects must not change the column's type.
    RelBuilder builder = PlanFactories.newBuilder(scan.getCluster());
    builder.push(RelNodes.filter(scan, required.predicates()));
    List<RelBuilder.AggCall> counts =
        fields.stream().map(field -> builder.count(builder.field(field))).toList();
    runner.accept(
        builder
            .aggregate(builder.groupKey(), RelNodes.concat(counts, List.of(builder.count())))
            .build());
    if (memorable && required.predicates().isEmpty()) {
      CHECKED.addAll(keys);
    }
  }

  private static boolean hasSampledTypes(FileScan scan) {
    return scan.format() instanceof FileFormat.TableFormat table
        && table.sniffResult().provisional();
  }
}
