package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell as a person meets it. The tests share one, and each leaves it at its prompt. */
class TerminalTest {
  private static final String CTRL_C = "\003";
  private static final String SETS_TITLE = "\033]0;hello\007";

  @TempDir static Path directory;
  private static PseudoTerminal shell;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(directory.resolve("pets.csv"), "name,weight\nBo,3\n豚豚,4\n");
    Files.createDirectory(directory.resolve("lists"));
    Files.writeString(directory.resolve("lists/words"), "b\na\nb\n");
    Files.writeString(directory.resolve("odd"), SETS_TITLE + "\u009b1m\rx\r\n");
    Files.writeString(directory.resolve("many.csv"), "n\n" + "1\n2\n".repeat(200_000));
    shell = new PseudoTerminal(directory, Map.of());
    shell.awaitPrompt();
  }

  @AfterAll
  static void quit() throws IOException {
    try (PseudoTerminal ending = shell) {
      ending.type("\\q\r");
      ending.await("\033\\[\\?2004l");
    }
  }

  @Test
  void tabCompletesKeywordsPathsAliasesFieldsAndFunctions() throws IOException {
    enter("spoken = LO\t'li\two\t AS (utterance:chararray);", "");
    enter("loud = fore\tspo\t gene\tUPP\tutt\t);", "");
    enter("DUM\tlou\t", "\\(B\\)\r\n\\(A\\)");
    enter("history", "LOAD 'lists/words' AS.*foreach spoken generate UPPER\\(utterance\\)");
  }

  @Test
  void tabCompletesSqlAndTheTableAlignsWideCharacters() throws IOException {
    enter(
        "sele\tnam\t, p.wei\t from pe\t p;",
        "│ Bo   │      3 │\r\n│ 豚豚 │      4 │\r\n└──────┴────────┘\r\n2 rows");
  }

  @Test
  void tabCompletesSchemasAndTheirTables() throws IOException {
    Files.writeString(
        Files.createDirectory(directory.resolve("market")).resolve("auctions.csv"),
        "hammer,lot\n56,78\n");
    enter("select lot, hammer from marke\t.auc\t where ham\t > 0;", "│ +78 │ +56 │");
  }

  @Test
  void tabQuotesTheNamesThatSqlNeedsQuoted() throws IOException {
    Files.writeString(directory.resolve("feed bills.csv"), "Unit Price,order\n12,34\n");
    enter("select uni\t, \"ord\t from fee\t;", "│ +12 │ +34 │");
    enter(".tables", "feed bills");
  }

  @Test
  void keepsItsHistoryPrivate() throws IOException {
    assertThat(Files.getPosixFilePermissions(directory.resolve(".duroc_history")))
        .containsOnly(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);
  }

  @Test
  void aPastedBlockRunsWithItsTabsCommentsAndPrompts() throws IOException {
    String block =
        """
        grunt> w = LOAD 'lists/words' AS (word:chararray); -- it's; a comment
        grunt> counts = FOREACH (GROUP w BY word) {
        \tkept = FILTER w BY word != ';';
        \tGENERATE group, COUNT(kept);
        };
        grunt> dump;""";
    enter("\033[200~" + block + "\033[201~", "\\(a,1\\)\r\n\\(b,2\\)");
  }

  @Test
  void aBlockTypedLineByLineWaitsForItsEndAndComesBackWhole() throws IOException {
    enter("v = LOAD 'lists/words' AS (word:chararray);", "");
    enter("n = FOREACH (GROUP v ALL) {\r\td = DISTINCT v;\r\tGENERATE COUNT(d) * 21;\r}", "");
    enter("\\d n", "\\(42\\)");
    enter("n = LIMIT v 1;", "");
    enter("\020\020\020", "");
    enter("\\d n", "\\(42\\)");
  }

  @Test
  void aLongQueryShowsItsProgressAndCtrlCStopsOnlyTheQuery() throws IOException {
    enter("kept = LOAD 'lists/words';", "");
    shell.type("SELECT COUNT(*) FROM many a, many b WHERE a.n + b.n > 9;\r");
    shell.await("stage \\d [━─]{24} \\d+% +[\\d.]+ [kM]B +\\d+k rows");
    shell.type(CTRL_C);
    shell.await("\r\033\\[Kerror: the statement was cancelled");
    shell.awaitPrompt();
    enter("DUMP kept", "\\(b\\)");
  }

  @Test
  void ctrlCStopsCatAndSh() throws IOException {
    for (String endless : List.of("cat" + " many.csv".repeat(200), "sh yes 2")) {
      shell.type(endless + "\r");
      shell.await("\n2\r\n");
      shell.type(CTRL_C);
      shell.await("error: the statement was cancelled");
      shell.awaitPrompt();
    }
  }

  @Test
  void aCommandThatDiesOfCtrlCBeforeTheShellSeesItIsStillCancelled() throws IOException {
    // The command dies of the signal at once, and the shell gets its own a second later.
    Files.writeString(
        directory.resolve("late.sh"), "(sleep 1; kill -INT $1) >&- 2>&- &\nexit 130\n");
    enter("sh sh late.sh " + shell.pid(), "error: the statement was cancelled");
  }

  @Test
  void dataCannotDriveTheTerminal() throws IOException {
    String shown = "\\\\x1b]0;hello\\\\x07\\\\x9b1m";
    enter("cat odd", shown + "\\\\rx\r");
    enter("o = LOAD 'odd'; DUMP o;", "\\(" + shown + "\\)");
    enter("sh cat odd >&2", shown);
    enter("o = LOAD 'odd' AS (t:chararray); SELECT t::int FROM o;", "error: .*hello");
    enter("!outputformat csv", "");
    enter("SELECT * FROM o;", shown);
    enter("!outputformat table", "");
    assertThat(List.of(SETS_TITLE, "\u009b")).noneMatch(shell.all()::contains);
    assertThat(Outcome.of(directory, "-e", "cat odd").out()).startsWith(SETS_TITLE);
    enter("clear", "\033\\[2J");
  }

  @Test
  void aLargeTableIsFittedToTheScreenUntilThatIsTurnedOff() throws IOException {
    String query = "SELECT n, REPEAT('x', 90) AS wide FROM GENERATE_SERIES(1, 50) AS t(n);";
    enter(query, "│ 20 │ x{70}… │\r\n│  ⋮ │ ⋮ +│\r\n│ 31 .*50 rows, 40 shown");
    enter("!fit off", "");
    enter(query, "│ 21 │ x{90} │");
    enter("!fit on", "");
  }

  @Test
  void inputAndErrorsAreColouredUnlessNoColorIsSet() throws IOException {
    enter("\033[200~SELECT 'c:\\' FROM absent;\033[201~", "error: ");
    assertThat(List.of("\033[32mFROM", "\033[33m'c:\\'\033[0m", "\033[1;31merror"))
        .allMatch(shell.all()::contains);
    try (PseudoTerminal plain = new PseudoTerminal(directory, Map.of("NO_COLOR", "1"))) {
      plain.awaitPrompt();
      plain.type("DUMP absent;\r");
      plain.await("error: ");
      assertThat(plain.all()).doesNotContainPattern("\033\\[[\\d;]*[1-9]m");
    }
  }

  private static void enter(String keys, String answer) throws IOException {
    shell.type(keys + "\r");
    shell.await(answer);
    shell.awaitPrompt();
  }
}
