package dev.duroc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.generator.RandomStatements;
import dev.duroc.jdbc.Driver;
import dev.duroc.postgres.AnswerComparison.Outcome;
import dev.duroc.postgres.AnswerComparison.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares Duroc with PostgreSQL on random statements. See {@code src/test/sql/random}. */
@Tag("slow")
class RandomSqlTest {
  private static final int STATEMENTS = Integer.getInteger("statements", 3000);
  private static final long SEED = Long.getLong("seed", 1);
  private static final List<String> ZONES = List.of("UTC", "America/New_York", "Asia/Kolkata");
  private static final Path REPORT = Path.of("target/random-sql.txt");

  private final Multiset<Verdict> counts = EnumMultiset.create(Verdict.class);
  private final List<String> differences = new ArrayList<>();

  @Test
  void randomStatementsGivePostgresqlsAnswers(@TempDir Path directory)
      throws IOException, SQLException {
    Optional<Path> programs = PostgresServer.programs();
    String needs = "this test needs Debian's package postgresql";
    assertThat(programs.isPresent() || !Boolean.parseBoolean(System.getenv("CI")))
        .as(needs)
        .isTrue();
    assumeTrue(programs.isPresent(), needs);

    Files.createDirectories(REPORT.getParent());
    try (PostgresServer server = new PostgresServer(programs.orElseThrow(), directory);
        Connection postgres = server.connect();
        Connection duroc = new Driver().connect("jdbc:duroc:", new Properties());
        Writer report = Files.newBufferedWriter(REPORT)) {
      run(new AnswerComparison(duroc, postgres), report);
    }

    System.out.println("seed " + SEED + ": " + counts);
    assertThat(String.join("\n", differences)).as("differences, with seed %d", SEED).isEmpty();
    for (Verdict verdict : List.of(Verdict.REFUSED, Verdict.SKIPPED, Verdict.UNEVALUATED)) {
      assertThat(counts.count(verdict)).as("%s in %s", verdict, REPORT).isLessThan(STATEMENTS / 50);
    }
  }

  private void run(AnswerComparison both, Writer report) throws IOException, SQLException {
    RandomStatements statements = new RandomStatements(Path.of("src/test/sql/random"));
    both.execute("SET TIME ZONE 'UTC'");
    for (String sql : statements.tables(SEED)) {
      report.write(sql + ";\n");
      both.execute(sql);
    }
    for (int index = 0; index < STATEMENTS; index++) {
      String zone = ZONES.get(index % ZONES.size());
      both.execute("SET TIME ZONE '" + zone + "'");
      Outcome outcome = both.judge(statements.query(SEED, index));
      Verdict verdict = outcome.verdict();
      counts.add(verdict);
      String entry = verdict + " " + index + " in " + zone + ": " + outcome;
      if (verdict == Verdict.DIFFERENT) {
        differences.add(entry);
      }
      if (verdict != Verdict.SAME && verdict != Verdict.BOTH_FAIL) {
        report.write(entry + "\n");
        report.flush();
      }
    }
  }
}
