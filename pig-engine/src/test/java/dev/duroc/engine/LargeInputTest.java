package dev.duroc.engine;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.duroc.memory.MemoryBudget;
import dev.duroc.value.PigValueFormatter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Inputs of several splits give the rows that plain Java does, with memory to spare and with none.
 */
@ParameterizedClass
@ValueSource(longs = {1L << 30, LargeInputTest.TINY_BUDGET})
class LargeInputTest {
  static final long TINY_BUDGET = 128 << 10;

  private static final String LOADS =
      """
      visits = LOAD 'visits.tsv' AS (id:int, page:chararray, seconds:int, filler);
      pages = LOAD 'pages.tsv' AS (page:chararray, size:int);
      """;

  private record Visit(int id, String page, Integer seconds) {}

  private static final List<Visit> VISITS = new ArrayList<>();
  private static final Map<String, Integer> PAGES = new LinkedHashMap<>();
  @TempDir static Path directory;

  private final long budget;

  LargeInputTest(long budget) {
    this.budget = budget;
  }

  @BeforeAll
  static void writeFiles() throws IOException {
    Random random = new Random(5);
    for (int id = 0; id < 60_000; id++) {
      String page = "/a/long/common/prefix/" + (id % 3 == 0 ? 7 : random.nextInt(20_000));
      VISITS.add(new Visit(id, page, id % 11 == 0 ? null : random.nextInt(200) - 100));
    }
    IntStream.range(10_000, 25_000).forEach(n -> PAGES.put("/a/long/common/prefix/" + n, n));
    Files.write(
        directory.resolve("visits.tsv"),
        VISITS.stream()
            .map(v -> line(v.id, v.page, v.seconds, "x".repeat(30)).replace(',', '\t'))
            .toList());
    Files.write(
        directory.resolve("pages.tsv"),
        PAGES.keySet().stream().map(p -> p + "\t" + PAGES.get(p)).toList());
  }

  @Test
  void sortingIsStable() {
    Comparator<Visit> order =
        comparing(Visit::page).reversed().thenComparing(Visit::seconds, nullsFirst(naturalOrder()));
    List<String> expected = VISITS.stream().sorted(order).map(v -> line(v.id)).toList();
    String sorted = "s = ORDER visits BY page DESC, seconds; r = FOREACH s GENERATE id;";

    assertThat(run(sorted + "DUMP r;")).isEqualTo(expected);
    assertThat(run(sorted + "top = LIMIT r 5000; DUMP top;")).isEqualTo(expected.subList(0, 5000));
  }

  @Test
  void aLimitAfterAGroupTakesTheFirstGroups() {
    assertThat(run("r = LIMIT (FOREACH (GROUP visits BY page) GENERATE group) 2000; DUMP r;"))
        .isEqualTo(visitsByPage().keySet().stream().limit(2000).toList());
  }

  @Test
  void aLimitTakesTheFirstRowsOfTheFile() {
    assertThat(run("r = FOREACH (LIMIT visits 30000) GENERATE id; DUMP r;"))
        .isEqualTo(IntStream.range(0, 30_000).mapToObj(id -> line(id)).toList());
  }

  @Test
  void aggregatesComeInTheOrderOfTheirGroups() {
    List<String> expected = new ArrayList<>();
    visitsByPage()
        .forEach(
            (page, visits) -> {
              List<Integer> seconds =
                  visits.stream().map(Visit::seconds).filter(Objects::nonNull).toList();
              expected.add(
                  line(
                      page,
                      visits.size(),
                      seconds.stream().reduce(Integer::sum).orElse(null),
                      Set.copyOf(seconds).size()));
            });

    assertThat(
            run(
                """
                r = FOREACH (GROUP visits BY page) {
                  different = DISTINCT visits.seconds;
                  GENERATE group, COUNT_STAR(visits), SUM(visits.seconds), COUNT(different);
                };
                DUMP r;"""))
        .isEqualTo(expected);
  }

  @Test
  void bagsKeepTheOrderOfTheirInput() {
    assertThat(run("r = FOREACH (GROUP visits BY page) GENERATE FLATTEN(visits.id); DUMP r;"))
        .isEqualTo(
            visitsByPage().values().stream().flatMap(List::stream).map(v -> line(v.id)).toList());
  }

  @Test
  void oneHugeBagCanBeSortedAndMadeDistinct() {
    String script = "r = FOREACH (GROUP visits ALL) { s = %s; GENERATE FLATTEN(s.%s); }; DUMP r;";
    Comparator<Visit> order = comparing(Visit::seconds, nullsFirst(naturalOrder()));

    assertThat(run(script.formatted("ORDER visits BY seconds", "id")))
        .isEqualTo(VISITS.stream().sorted(order).map(v -> line(v.id)).toList());
    assertThat(run(script.formatted("DISTINCT visits.(page, seconds)", "(page, seconds)")))
        .isEqualTo(
            VISITS.stream()
                .sorted(comparing(Visit::page).thenComparing(order))
                .map(v -> line(v.page, v.seconds))
                .distinct()
                .toList());
  }

  @Test
  void windowsNumberRowsAcrossSplits() {
    assertThat(run("r = FOREACH (RANK visits) GENERATE rank_visits - id; DUMP r;"))
        .hasSameSizeAs(VISITS)
        .containsOnly("1");
  }

  @Test
  void joinsKeepTheUnmatchedRowsOfTheirOuterSides() {
    List<String> matched = new ArrayList<>();
    List<String> visitsOnly = new ArrayList<>();
    VISITS.forEach(
        v -> (PAGES.containsKey(v.page) ? matched : visitsOnly).add(line(v.id, PAGES.get(v.page))));
    List<String> pagesOnly =
        Sets.difference(PAGES.keySet(), visitsByPage().keySet()).stream()
            .map(p -> line(null, PAGES.get(p)))
            .toList();

    assertThat(join("")).isEqualTo(sorted(matched, List.of(), List.of()));
    assertThat(join("LEFT")).isEqualTo(sorted(matched, visitsOnly, List.of()));
    assertThat(join("RIGHT")).isEqualTo(sorted(matched, List.of(), pagesOnly));
    assertThat(join("FULL")).isEqualTo(sorted(matched, visitsOnly, pagesOnly));
  }

  @Test
  void aKeyWithAThirdOfTheRowsJoinsLikeAnyOther() {
    String script =
        """
        few = FILTER visits BY id < 4;
        j = JOIN few BY page FULL, visits BY page;
        r = FOREACH j GENERATE few::id, visits::id;
        DUMP r;""";
    List<Visit> few = VISITS.subList(0, 4);
    List<String> expected = new ArrayList<>();
    for (Visit visit : VISITS) {
      List<String> pairs =
          few.stream()
              .filter(v -> v.page.equals(visit.page))
              .map(v -> line(v.id, visit.id))
              .toList();
      expected.addAll(pairs.isEmpty() ? List.of(line(null, visit.id)) : pairs);
    }

    assertThat(run(script).stream().sorted()).isEqualTo(expected.stream().sorted().toList());
    assertThat(
            run(
                    script.replace(
                        "few BY page FULL, visits BY page", "visits BY page FULL, few BY page"))
                .stream()
                .sorted())
        .isEqualTo(expected.stream().sorted().toList());
  }

  @Test
  void theFirstOfEachSortedBagAreTheEarliestOfTheirTies() {
    Comparator<Visit> order =
        comparing(Visit::seconds, nullsFirst(Comparator.<Integer>naturalOrder()));
    String script =
        "r = FOREACH (GROUP visits BY page) { s = ORDER visits BY seconds %s; l = LIMIT s 2; GENERATE FLATTEN(l.id); }; DUMP r;";

    for (boolean descending : List.of(false, true)) {
      assertThat(run(script.formatted(descending ? "DESC" : "")))
          .isEqualTo(
              visitsByPage().values().stream()
                  .flatMap(
                      visits ->
                          visits.stream().sorted(descending ? order.reversed() : order).limit(2))
                  .map(v -> line(v.id))
                  .toList());
    }
  }

  @Test
  void aBagThatIsAlsoCountedKeepsAllItsTuples() {
    String script =
        "r = FOREACH (GROUP visits BY page) { s = ORDER visits BY id DESC; l = LIMIT s 1; GENERATE FLATTEN(l.id), SIZE(visits); }; DUMP r;";

    assertThat(run(script))
        .isEqualTo(
            visitsByPage().values().stream()
                .map(visits -> line(visits.get(visits.size() - 1).id, visits.size()))
                .toList());
  }

  private List<String> join(String kind) {
    String script =
        "j = JOIN visits BY page %s, pages BY page; r = FOREACH j GENERATE id, size; DUMP r;";
    return run(script.formatted(kind)).stream().sorted().toList();
  }

  private static List<String> sorted(List<String> first, List<String> second, List<String> third) {
    return Stream.of(first, second, third).flatMap(List::stream).sorted().toList();
  }

  private static Map<String, List<Visit>> visitsByPage() {
    Comparator<String> shorterFirst = comparing(String::length).thenComparing(naturalOrder());
    return VISITS.stream()
        .collect(groupingBy(Visit::page, () -> new TreeMap<>(shorterFirst), Collectors.toList()));
  }

  private static String line(Object... fields) {
    return Arrays.stream(fields).map(PigValueFormatter::of).collect(joining(","));
  }

  private List<String> run(String script) {
    try (Engine engine = new Engine(new MemoryBudget(budget, 3));
        QueryExecution execution = new Scripts(directory).start(engine, LOADS + script)) {
      List<String> lines = Scripts.lines(execution, 0);
      assertThat(execution.spilledBytes() > 0).as("spilled").isEqualTo(budget == TINY_BUDGET);
      return lines;
    }
  }
}
