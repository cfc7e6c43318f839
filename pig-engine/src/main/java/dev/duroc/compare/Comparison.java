package dev.duroc.compare;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Table;
import dev.duroc.compare.Duel.Difference;
import dev.duroc.compare.Finding.Grid;
import dev.duroc.explain.FieldNames;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs two sides on the given data and then on made-up tables, and shrinks any difference. */
public final class Comparison {
  private static final int DATABASES = 300;
  private static final int ROWS_SHOWN = 20;

  private final Side expected;
  private final Side answer;
  private final StandIns standIns;

  private Comparison(Side expected, Side answer, Map<FileScan, Table> tables) {
    this.expected = expected;
    this.answer = answer;
    this.standIns = new StandIns(List.of(expected, answer), tables);
  }

  /** Compares, given a scan of each table that there is. The same seed gives the same finding. */
  public static Finding of(Side expected, Side answer, Map<FileScan, Table> tables, long seed) {
    return new Comparison(expected, answer, tables).find(seed);
  }

  private Finding find(long seed) {
    try (Duel given = new Duel(expected, answer)) {
      Optional<Difference> onGiven =
          given.run().filter(it -> standIns.sheets().stream().noneMatch(Sheet::hasEmptyText));
      Optional<String> obstacle = standIns.obstacle();
      if (obstacle.isPresent() || standIns.sheets().isEmpty()) {
        if (given.judged() == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        String remark = obstacle.map(why -> "no tables were made up, because " + why).orElse("");
        return onGiven
            .map(it -> finding(1, "", List.of(), it))
            .orElse(new Finding(1, remark, List.of(), List.of(), null));
      }
      try (Duel duel = new Duel(onStandIns(expected), onStandIns(answer))) {
        Optional<Finding> found = search(duel, onGiven.isPresent(), seed);
        int databases = given.judged() + duel.judged();
        if (databases == 0) {
          throw given.expectedFailure().orElseThrow();
        }
        return found
            .or(() -> onGiven.map(it -> finding(databases, "", List.of(), it)))
            .orElse(new Finding(databases, "", List.of(), List.of(), null));
      }
    }
  }

  private Side onStandIns(Side side) {
    return new Side(standIns.in(side.plan()), standIns, side.engine());
  }

  private Optional<Finding> search(Duel duel, boolean differsOnGiven, long seed) {
    Clues clues = new Clues(standIns, List.of(expected.plan(), answer.plan()));
    Inventor inventor = new Inventor(standIns.sheets(), clues, seed);
    Predicate<Tables> differs = tables -> differenceOn(tables, duel).isPresent();
    Tables real = Tables.of(standIns.sheets(), Sheet::real);
    // Real rows make the more telling example, but made-up ones often the smaller.
    Optional<Tables> fromReal =
        Optional.of(real)
            .filter(it -> differsOnGiven && differs.test(it))
            .map(it -> shrink(it, differs));
    for (int round = 0; round < (fromReal.isPresent() ? DATABASES / 10 : DATABASES); round++) {
      Tables tables = inventor.next();
      if (differs.test(tables)) {
        int databases = 1 + duel.judged();
        Tables least = shrink(tables, differs);
        return explain(
            fromReal.filter(it -> it.size() <= least.size()).orElse(least),
            duel,
            clues,
            fromReal.isPresent() ? 1 : databases);
      }
    }
    return fromReal.flatMap(least -> explain(least, duel, clues, 1));
  }

  /** A side that draws random numbers may not differ twice on the same tables. */
  private Optional<Finding> explain(Tables least, Duel duel, Clues clues, int databases) {
    return differenceOn(least, duel)
        .map(
            difference -> {
              Causes causes = new Causes(expected.plan(), answer.plan(), least, difference);
              String cause =
                  causes
                      .likeliest(tables -> differenceOn(tables, duel).isPresent(), clues)
                      .orElse("");
              return finding(
                  databases,
                  cause,
                  Lists.transform(standIns.sheets(), sheet -> grid(sheet, least)),
                  difference);
            });
  }

  private Optional<Difference> differenceOn(Tables tables, Duel duel) {
    standIns.use(tables);
    return duel.run();
  }

  /** Takes away ever shorter runs of rows, until each row that is left is needed. */
  private static Tables shrink(Tables start, Predicate<Tables> differs) {
    Tables least = start;
    for (int run = least.size(); run > 0; ) {
      int before = least.size();
      for (int from = 0; from < least.size(); ) {
        Tables fewer = least.without(from, from + run).lawful();
        if (differs.test(fewer)) {
          least = fewer;
        } else {
          from += run;
        }
      }
      run = run == 1 && least.size() < before ? 1 : Math.min(run, least.size() + 1) / 2;
    }
    return least;
  }

  private Finding finding(int databases, String cause, List<Grid> tables, Difference difference) {
    List<Grid> results =
        List.of(
            grid("expected", expected.plan(), difference.wanted().rows(), difference.answer()),
            grid("answer", answer.plan(), difference.answer(), difference.wanted().rows()));
    return new Finding(databases, cause, List.copyOf(tables), results, difference.failure());
  }

  private static Grid grid(Sheet sheet, Tables tables) {
    return new Grid(
        sheet.table().name(),
        Lists.transform(sheet.table().columns(), Table.Column::name),
        Lists.transform(tables.of(sheet), Row::cells));
  }

  /** Of a long result, only the first rows that the {@code other} lacks, if it lacks any. */
  private static Grid grid(String name, RelNode plan, List<Row> rows, List<Row> other) {
    Set<Row> shared =
        rows.size() > ROWS_SHOWN ? Set.copyOf(Lists.transform(other, Cells::exact)) : Set.of();
    List<Row> own = rows.stream().filter(row -> !shared.contains(Cells.exact(row))).toList();
    List<Row> shown = (own.isEmpty() ? rows : own).stream().limit(ROWS_SHOWN).toList();
    List<String> names = new FieldNames(scan -> "").of(plan);
    int width = shown.stream().mapToInt(row -> row.cells().size()).max().orElse(names.size());
    return new Grid(
        shown.size() < rows.size() ? name + " (" + shown.size() + " of its rows)" : name,
        width == names.size() ? names : IntStream.range(0, width).mapToObj(i -> "$" + i).toList(),
        shown.stream()
            .map(row -> Arrays.asList(row.cells().toArray(new @Nullable String[width])))
            .toList());
  }
}
