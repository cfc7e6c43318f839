package dev.duroc.compare;

import com.google.common.collect.Iterables;
import dev.duroc.compare.DataConstraints.Place;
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
 * Makes up tables that are likely to tell two plans apart. Each set draws on only a few values for
 * each column, so that rows meet, tie and repeat.
 */
final class DataGenerator {
  private static final int REAL_ROWS = 40;
  private static final int MOST_ROWS = 9;

  private final List<TestTable> sheets;
  private final DataConstraints constraints;
  private final Random random;
  private final Map<Place, CandidateValues> candidates = new HashMap<>();
  private final Map<Set<Place>, List<String>> palettes = new HashMap<>();
  private int made;
  private double nulls;

  DataGenerator(List<TestTable> sheets, DataConstraints constraints, long seed) {
    this.sheets = sheets;
    this.constraints = constraints;
    this.random = new Random(seed);
  }

  /** The first has no rows, and later ones grow. Every third is the real data, disturbed. */
  TestDatabase next() {
    int round = made++;
    palettes.clear();
    nulls = pick(List.of(0.0, 0.1, 0.3));
    int most = Math.min(MOST_ROWS, (round + 9) / 10);
    return TestDatabase.of(
            sheets,
            table -> round % 3 == 2 && round > 30 ? disturbed(table) : invented(table, most))
        .lawful();
  }

  private List<TestRow> invented(TestTable table, int most) {
    int count =
        most == 0 || chance(0.06) ? 0 : 1 + Math.max(random.nextInt(most), random.nextInt(most));
    List<TestRow> rows = new ArrayList<>();
    while (rows.size() < count) {
      List<@Nullable String> cells = new ArrayList<>();
      for (int column = 0; column < table.width(); column++) {
        cells.add(cell(new Place(table, column)));
      }
      rows.add(!rows.isEmpty() && chance(0.1) ? pick(rows) : new TestRow(cells));
    }
    return rows;
  }

  private List<TestRow> disturbed(TestTable table) {
    double kept = pick(List.of(1.0, 1.0, 0.7, 0.4));
    double changed = pick(List.of(0.05, 0.15, 0.3));
    List<TestRow> rows = new ArrayList<>();
    for (TestRow real : Iterables.limit(table.real(), REAL_ROWS)) {
      TestRow row = real;
      for (int column = 0; column < table.width(); column++) {
        row = chance(changed) ? row.with(column, cell(new Place(table, column))) : row;
      }
      rows.addAll(Collections.nCopies(!chance(kept) ? 0 : chance(0.1) ? 2 : 1, row));
    }
    return rows;
  }

  private @Nullable String cell(Place place) {
    TestTable table = place.table();
    if (table.column(place.column()).nullable() && chance(nulls)) {
      return null;
    }
    String shared =
        pick(
            palettes.computeIfAbsent(
                constraints.domainOf(place), domain -> palette(place, domain)));
    return table.valueOf(place.column(), shared) != null ? shared : value(place);
  }

  private List<String> palette(Place place, Set<Place> domain) {
    boolean unique =
        place
            .table()
            .columnsNamed(place.table().table().keys().primary())
            .equals(List.of(place.column()));
    int size =
        unique && domain.size() == 1
            ? 2 * MOST_ROWS
            : 1 + random.nextInt(domain.size() > 1 ? 3 : 5);
    return Stream.generate(() -> value(place)).limit(size).toList();
  }

  private String value(Place place) {
    CandidateValues known =
        candidates.computeIfAbsent(place, it -> CandidateValues.of(it, constraints));
    return pick(!known.pointed().isEmpty() && chance(0.75) ? known.pointed() : known.ordinary());
  }

  private boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
