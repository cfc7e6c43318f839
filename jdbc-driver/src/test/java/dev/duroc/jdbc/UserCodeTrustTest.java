package dev.duroc.jdbc;

import static dev.duroc.jdbc.Queries.failure;
import static dev.duroc.jdbc.Queries.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a confined connection may do with Pig's classes, and each route that is shut to it. */
class UserCodeTrustTest {
  private static final String PIGGYBANK = "org.apache.pig.piggybank.";

  @TempDir Path scratch;
  private Path data;
  private Path outside;
  private Connection confined;

  @BeforeEach
  void layOutFiles() throws IOException, SQLException {
    data = Files.createDirectory(scratch.resolve("data"));
    outside = Files.createDirectory(scratch.resolve("outside"));
    Files.writeString(outside.resolve("private.csv"), "private\n");
    Files.writeString(data.resolve("open.csv"), "open\n");
    Files.writeString(data.resolve(".hidden"), "private\n");
    Files.createSymbolicLink(data.resolve("door"), outside);
    confined = DriverManager.getConnection("jdbc:duroc:" + data);
    run(
        confined,
        "DEFINE Csv "
            + PIGGYBANK
            + "storage.CSVExcelStorage(); a = LOAD 'open.csv' AS (w:chararray);");
  }

  @AfterEach
  void nothingOutsideHasChanged() throws SQLException {
    confined.close();
    assertThat(scratch.toFile().list()).containsExactlyInAnyOrder("data", "outside");
    assertThat(outside.toFile().list()).containsExactly("private.csv");
  }

  @Test
  void usesTheAllowListByName() throws IOException, SQLException {
    Files.writeString(data.resolve("odd [1] {a}*.csv"), "odd\n");
    String script =
        """
        REGISTER /home/someone/piggybank-0.12.jar;
        b = LOAD 'o*.csv' USING Csv AS (w:chararray);
        c = FOREACH b GENERATE PIGGYBANK.evaluation.string.Reverse(w) AS w, ARITY(w) AS n;
        STORE c INTO 'json' USING JsonStorage();
        STORE c INTO 'keyed' USING PIGGYBANK.storage.MultiStorage('/ignored', '0');
        exec;
        d = LOAD 'json' USING JsonLoader();
        DUMP d
        """;
    assertThat(run(confined, script.replace("PIGGYBANK.", PIGGYBANK)))
        .containsExactly("ddo|1", "nepo|1");
    assertThat(data.resolve("keyed/nepo")).isNotEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "REGISTER open.csv",
        "REGISTER 'open.csv' USING jython AS py",
        "REGISTER 'piggybank.py' USING jython AS py",
        "SET udf.import.list 'java.lang'",
        "SET pig.additional.jars 'open.csv'",
        "b = FOREACH a GENERATE com.example.Absent(w)",
        "b = FOREACH a GENERATE java.lang.Thread(w)",
        "b = FOREACH a GENERATE INVOKE(w)length()",
        "DEFINE f InvokeForString('java.lang.String.valueOf', 'int'); b = FOREACH a GENERATE f(1)",
        "DEFINE f InvokerGenerator('java.lang.String', 'length', ''); b = FOREACH a GENERATE f(w)",
        "DEFINE f FunctionWrapperEvalFunc('x'); b = FOREACH a GENERATE f(w)",
        "DEFINE f Bloom('OUTSIDE'); b = FILTER a BY f(w)",
        "b = FOREACH a GENERATE org.apache.pig.impl.builtin.GFAny(w)",
        "b = FOREACH a GENERATE PIGGYBANK.evaluation.string.LookupInFiles(w, 'OUTSIDE/private.csv')",
        "b = FOREACH a GENERATE PIGGYBANK.evaluation.xml.XPath(w, w)",
        "b = ORDER a BY w USING com.example.Backwards",
        "b = GROUP a BY w PARTITION BY com.example.ByLength PARALLEL 2",
        "b = LOAD 'open.csv' USING BinStorage()",
        "b = LOAD 'open.csv' USING PIGGYBANK.storage.AllLoader()",
        "b = LOAD 'open.csv' USING PIGGYBANK.storage.SequenceFileLoader()",
        "STORE a INTO 'x' USING PIGGYBANK.storage.DBStorage('x', 'jdbc:none:', 'x')",
        "b = LOAD 'OUTSIDE/private.csv' USING Csv; DUMP b",
        "b = LOAD 'file://OUTSIDE/private.csv' USING JsonLoader(); DUMP b",
        "b = LOAD '../outside/private.csv' USING Csv; DUMP b",
        "b = LOAD 'open.csv,OUTSIDE/private.csv' USING Csv; DUMP b",
        "b = LOAD '{open.csv,../outside/private.csv}' USING Csv; DUMP b",
        "b = LOAD 'door' USING Csv; DUMP b",
        "b = LOAD '*' USING Csv; DUMP b",
        "b = LOAD '.hidden' USING Csv; DUMP b",
        "STORE a INTO 'OUTSIDE/new' USING Csv",
        "STORE a INTO '../new' USING JsonStorage()",
        "STORE a INTO 'door/new' USING BinStorage()",
        "STORE a INTO '.new' USING Csv"
      })
  void isRefused(String script) {
    String written = script.replace("OUTSIDE", outside.toString()).replace("PIGGYBANK.", PIGGYBANK);
    assertThat(failure(confined, written).getSQLState()).isEqualTo("42501");
  }

  @Test
  void aSchemaFileThatLeadsOutIsNotRead() throws IOException {
    Files.createSymbolicLink(data.resolve(".pig_schema"), outside.resolve("private.csv"));
    assertThat(failure(confined, "b = LOAD 'open.csv' USING JsonLoader()").getSQLState())
        .isEqualTo("42501");
  }

  @Test
  void hadoopFindsNoOtherPathInAName() throws IOException, SQLException {
    Path comma = data.resolve("comma/a," + outside);
    Files.writeString(Files.createDirectories(comma).resolve("private.csv"), "inside\n");
    assertThat(failure(confined, "b = LOAD 'comma' USING Csv; DUMP b").getMessage())
        .contains("no comma or colon");

    Path variable = Files.createDirectories(data.resolve("${env.DUROC_UNSET:-..}/outside"));
    Files.writeString(variable.resolve("private.csv"), "inside\n");
    assertThat(failure(confined, "b = LOAD '*UNSET*' USING Csv; DUMP b").getMessage())
        .contains("no comma or colon");
    assertThat(
            failure(confined, "STORE a INTO '\\${env.DUROC_UNSET:-..}/new' USING Csv").getMessage())
        .contains("would not write where it is told to");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'..', '..'", "'', 'OUTSIDE'", "'file:', 'OUTSIDE'"})
  void multiStoragesKeysCannotLeadOut(String keys) {
    String script =
        "b = FOREACH a GENERATE "
            + keys.replace("OUTSIDE", outside.toString().substring(1).replace("/", "', '"))
            + "; STORE b INTO 'keyed' USING "
            + PIGGYBANK
            + "storage.MultiStorage('keyed', '0,1')";
    assertThat(failure(confined, script).getMessage())
        .contains("MultiStorage cannot name a folder");
    assertThat(data.resolve("keyed")).doesNotExist();
  }

  @Test
  void aTrustedConnectionMayReflectAndIsToldThatJythonIsApart() throws SQLException {
    try (Connection trusted = DriverManager.getConnection("jdbc:duroc:" + data + ";trusted=true")) {
      assertThat(
              run(
                  trusted,
                  "b = FOREACH (LOAD 'door' USING TextLoader() AS w:chararray) GENERATE INVOKE(w)length(); DUMP b"))
          .containsExactly("7");
      assertThat(failure(trusted, "REGISTER 'open.csv' USING jython AS py").getMessage())
          .contains("org.python:jython-standalone:2.7.4");
    }
  }
}
