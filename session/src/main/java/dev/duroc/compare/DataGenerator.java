package dev.duroc.compare;

import com.google.common.collect.Iterables;
import dev.duroc.compare.DataConstraints.TableColumn;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates test databases on which two plans are likely to differ. Each database uses only a few
 * values per column, so that rows join, tie and repeat.
 */
final class DataGenerator {
  private static final int MAX_REAL_ROWS = 40;
  private static final int MAX_ROWS = 9;

  private final List<TestTable> tables;
  private final DataConstraints constraints;
  private final Random random;
  private final Map<TableColumn, CandidateValues> candidates = new HashMap<>();
  private final Map<Set<TableColumn>, List<String>> valuePools = new HashMap<>();
  private int generatedCount;
  private double nullProbability;

  DataGenerator(List<TestTable> tables, DataConstraints constraints, long seed) {
    this.tables = tables;
    this.constraints = constraints;
    this.random = new Random(seed);
  }

  /**
   * Returns the next database. The first is empty, and later ones grow. After the early rounds,
   * every third is the real data with random mutations.
   */
  TestDatabase next() {
    int round = generatedCount++;
    valuePools.clear();
    nullProbability = pick(List.of(0.0, 0.1, 0.3));
    int maxRows = Math.min(MAX_ROWS, (round + 9) / 10);
    return TestDatabase.of(
            tables,
            table ->
                round % 3 == 2 && round > 30 ? mutateRealRows(table) : generateRows(table, maxRows))
        .enforceKeys();
  }

  private List<TestRow> generateRows(TestTable table, int maxRows) {
    int count =
        maxRows == 0 || chance(0.06)
            ? 0
            : 1 + Math.max(random.nextInt(maxRows), random.nextInt(maxRows));
    List<TestRow> rows = new ArrayList<>();
    while (rows.size() < count) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int column = 0; column < table.width(); column++) {
        cells.add(cell(new TableColumn(table, column)));
      }
      rows.add(!rows.isEmpty() && chance(0.1) ? pick(rows) : new TestRow(cells));
    }
    return rows;
  }

  private List<TestRow> mutateRealRows(TestTable table) {
    double kept = pick(List.of(1.0, 1.0, 0.7, 0.4));
    double changed = pick(List.of(0.05, 0.15, 0.3));
    List<TestRow> rows = new ArrayList<>();
    for (TestRow real : Iterables.limit(table.realRows(), MAX_REAL_ROWS)) {
      TestRow row = real;
      for (int column = 0; column < table.width(); column++) {
        row = chance(changed) ? row.with(column, cell(new TableColumn(table, column))) : row;
      }
      rows.addAll(Collections.nCopies(!chance(kept) ? 0 : chance(0.1) ? 2 : 1, row));
    }
    return rows;
  }

  private @Nullable String cell(TableColumn tableColumn) {
    TestTable table = tableColumn.table();
    if (table.column(tableColumn.column()).nullable() && chance(nullProbability)) {
      return null;
    }
    String shared =
        pick(
            valuePools.computeIfAbsent(
                constraints.domainOf(tableColumn), domain -> valuePool(tableColumn, domain)));
    return table.valueOf(tableColumn.column(), shared) != null ? shared : value(tableColumn);
  }

  private List<String> valuePool(TableColumn tableColumn, Set<TableColumn> domain) {
    boolean unique =
        tableColumn
            .table()
            .columnsNamed(tableColumn.table().table().keys().primary())
            .equals(List.of(tableColumn.column()));
    int size =
        unique && domain.size() == 1 ? 2 * MAX_ROWS : 1 + random.nextInt(domain.size() > 1 ? 3 : 5);
    return Stream.generate(() -> value(tableColumn)).limit(size).toList();
  }

  private String value(TableColumn tableColumn) {
    CandidateValues known =
        candidates.computeIfAbsent(tableColumn, it -> CandidateValues.of(it, constraints));
    return pick(!known.targeted().isEmpty() && chance(0.75) ? known.targeted() : known.ordinary());
  }

  private boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
