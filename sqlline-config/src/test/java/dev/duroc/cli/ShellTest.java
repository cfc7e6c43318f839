package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell with piped input, which it cuts and runs as it does typed input. */
class ShellTest {
  @TempDir Path directory;

  @BeforeEach
  void writeTable() throws IOException {
    Files.writeString(directory.resolve("pets.csv"), "name,age\nBo,3\n");
    Files.writeString(directory.resolve("words"), "b\na\nb\n");
  }

  @Test
  void waitsForTheEndOfANestedComment() {
    String input =
        """
        CREATE TABLE t AS SELECT 7 AS n;
        /* not today:
           /* start afresh */
           DROP TABLE t;
        */
        /* like pets/*.csv */
        cat t
        """;
    assertThat(Outcome.withInput(input, directory)).isEqualTo(new Outcome(0, "7\n", ""));
  }

  @Test
  void takesAllThatStockSqllineWouldCutWrongly() {
    String input =
        """
        %default file words
        sqlrows = LOAD '$file' AS (word:chararray); -- a comment; with a semicolon
        cat words
        counts = FOREACH (GROUP sqlrows BY word) {
        \tkept = FILTER sqlrows BY word != 'it\\'s; ok';
          /* not; here */ GENERATE group, COUNT(kept);
        }
        dump counts
        select name, 'c:\\' AS path
        from pets;
        SELECT 1 AS last""";
    assertThat(Outcome.withInput(input, directory))
        .isEqualTo(
            new Outcome(
                0,
                """
                b
                a
                b
                (a,1)
                (b,2)
                ┌──────┬──────┐
                │ name │ path │
                ├──────┼──────┤
                │ Bo   │ c:\\  │
                └──────┴──────┘
                ┌──────┐
                │ last │
                ├──────┤
                │    1 │
                └──────┘
                """,
                ""));
  }

  @Test
  void aMistakeLosesNoAliasButFailsTheRun() {
    Outcome outcome =
        Outcome.withInput("a = LOAD 'words';\na = FILTER absent BY true;\nDUMP a;\n", directory);
    assertThat(outcome.errors()).startsWith("error: ").contains("absent");
    assertThat(outcome.out()).isEqualTo("(b)\n(a)\n(b)\n");
    assertThat(outcome.status()).isEqualTo(6);
  }

  @Test
  void whatIsOddAboutAFileIsSaidOnceAndAQuerysTrapEachTime() throws IOException {
    Files.writeString(directory.resolve("pens.csv"), "pen,size\na,1\n,\nb,2\n");
    String query = "SELECT pen FROM pens WHERE size > 0 OR size = NULL;\n";
    String errors =
        Outcome.withInput(query + query + "!outputformat csv\nSELECT * FROM pens;\n", directory)
            .errors();
    assertThat(errors).containsOnlyOnce("hold only delimiters").contains("(input:1:", "(input:2:");
  }

  @Test
  void eachStoreRunsAtOnce() {
    Outcome.withInput("a = LOAD 'words'; STORE a INTO 'out'; DUMP absent;\n", directory);
    assertThat(directory.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void sqllinesOwnCommandsWork() {
    Outcome outcome =
        Outcome.withInput(
            "!outputformat csv\n!tables\nSELECT * FROM pets;\nquit\nSELECT 'unreached';\n",
            directory);
    assertThat(outcome.out())
        .contains("'public','pets','TABLE'")
        .endsWith("'name','age'\n'Bo','3'\n");
    assertThat(outcome.errors()).isEmpty();
    assertThat(Outcome.withInput("!nonsense\n", directory).status()).isEqualTo(6);
  }
}
