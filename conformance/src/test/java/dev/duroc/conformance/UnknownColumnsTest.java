package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A textbook script that was written with no table to look at gives the query's rows, on files that
 * start with the columns that the query names and have others after them.
 */
class UnknownColumnsTest {
  private static final String SOWS = "10,3,Ada,x\n9,1,Bea,y\n2,3,Cat,z\n11,2,Dot,w\n";
  private static final String PENS = "9,north\n9,south\n2,east\n";

  @TempDir Path empty;
  @TempDir Path data;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM sows ORDER BY id OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY",
        "SELECT ROWNUM, s.* FROM (SELECT * FROM sows ORDER BY id DESC) s WHERE ROWNUM <= 3",
        "SELECT * FROM (SELECT ROWNUM n, s.* FROM (SELECT * FROM sows ORDER BY id) s) WHERE n > 2",
        "SELECT * FROM sows WHERE id IN (SELECT sow_id FROM pens)",
        "SELECT * FROM sows WHERE id NOT IN (SELECT sow_id FROM pens)",
        "SELECT * FROM sows WHERE id > (SELECT AVG(id) FROM sows)",
        "SELECT * FROM sows s JOIN pens p ON s.id = p.sow_id ORDER BY s.id",
        "SELECT * FROM sows a JOIN sows b ON a.id = b.mother_id",
        "SELECT s.*, id FROM sows s WHERE id > 5",
        "SELECT s.*, id * 2 FROM sows s"
      })
  void theScriptKeepsEveryColumn(String sql) throws IOException {
    Files.writeString(data.resolve("sows.csv"), "id,mother_id,name,mark\n" + SOWS);
    Files.writeString(data.resolve("pens.csv"), "sow_id,side\n" + PENS);
    Outcome expected =
        Outcome.of(data, "run", "--dialect", "oracle", "--format", "tsv", "--no-header", "-e", sql);
    Outcome script =
        Outcome.of(
            empty,
            "translate",
            "--dialect",
            "oracle",
            "--style",
            "textbook",
            "--store",
            "out",
            "-e",
            sql);
    Files.writeString(data.resolve("sows.csv"), SOWS);
    Files.writeString(data.resolve("pens.csv"), PENS);
    Files.writeString(data.resolve("script.pig"), script.out() + "cat out\n");

    assertThat(Outcome.lines(Outcome.of(data, "script.pig").out()))
        .as(script.out())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(Outcome.lines(expected.out()));
  }
}
