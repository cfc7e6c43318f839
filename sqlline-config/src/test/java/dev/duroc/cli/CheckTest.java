package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -c}. Apache Pig 0.18 refuses each script that is said here to get a warning. */
class CheckTest extends ScriptFolder {
  private List<String> headings(String script) throws IOException {
    return run(script, "-c")
        .errors()
        .lines()
        .filter(line -> line.matches("(error|warning|a.pig)\\b.*"))
        .toList();
  }

  @Test
  void runsNothing() throws IOException {
    assertThat(
            run(
                """
        %declare day `touch ran`
        sh touch ran
        rm emp.csv
        f = LIMIT e $day; STORE f INTO 'out/$day' USING PigStorage(',', '-schema'); exec;
        g = LOAD 'out/$day'; h = FOREACH g GENERATE name; DUMP h;""",
                "-c"))
        .isEqualTo(new Outcome(0, "", "a.pig syntax OK\n"));
    assertThat(folder.toFile().list()).containsOnly("a.pig", "emp.csv");
  }

  @Test
  void listsEachMistakeOnceAndNothingThatFollowsFromOne() throws IOException {
    assertThat(
            headings(
                """
        a = FILTER e BY nme == 'x';
        b = FOREACH a GENERATE idd, dno, lower(name);
        c = FOREACH b GENERATE whatever, upper(name);
        d = GROUP e dno;
        f = FOREACH d GENERATE group; DUMP f; STORE c INTO '$out';
        b = LIMIT e $out; b = FOREACH b GENERATE salary;
        fs -nothing
        IMPORT 'none.pig';
        g = imported(e); DUMP g;"""))
        .containsExactly(
            "error: the parameter `out` has no value (a.pig:6:53)",
            "error: no field named `nme` (a.pig:2:17)",
            "error: no field named `idd` (a.pig:3:24)",
            "error: no function named `lower` (a.pig:3:34)",
            "error: no function named `upper` (a.pig:4:34)",
            "error: `dno` is not allowed here (a.pig:5:13)",
            "error: no field named `salary` (a.pig:7:42)",
            "error: `fs -nothing` is not yet supported (a.pig:8:1)",
            "error: no file or folder named `none.pig` (a.pig:9:8)",
            "a.pig has 9 errors");
  }

  @Test
  void looksForShippedFiles() throws IOException {
    assertThat(headings("DEFINE c `cat` SHIP('emp.csv', 'absent.sh');"))
        .filteredOn(line -> line.startsWith("warning"))
        .containsExactly("warning: Pig would refuse this SHIP (a.pig:2:32)");
  }

  @Test
  void followsRunAndExec() throws IOException {
    write("b.pig", "f = LIMIT e 1;");
    assertThat(headings("run b.pig\nDUMP f;")).containsExactly("a.pig syntax OK");
    assertThat(headings("exec b.pig"))
        .containsExactly("error: no relation named `e` (b.pig:1:11)", "a.pig has 1 error");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      x = FOREACH e GENERATE (id > 1); | a condition as a value
      x = FILTER e BY (id > 1) == true; | a condition as a value
      x = FILTER e BY NOT (id IN (1, 2)); | an IN in parentheses of its own
      x = FILTER e BY NOT NOT id > 1; | NOT NOT
      x = FOREACH e GENERATE (id, dno).$0; | `.` or `#` after parentheses
      x = FOREACH e GENERATE (tuple(a:int, b:int))(id, dno); | names or short forms in a cast
      x = FOREACH e GENERATE FLATTEN(*); | FLATTEN of several fields
      x = FOREACH e GENERATE ['a'#id]; | anything but a plain constant
      x = FOREACH e GENERATE name AS d:datetime; | a cast from chararray to datetime
      x = JOIN (LIMIT e 1) BY id, e BY id; | an operator as the input of a JOIN
      f = LIMIT e 1; x = JOIN e BY id FULL, f BY id USING 'replicated'; | 'replicated' for this JOIN
      x = GROUP e BY id USING 'collected'; | 'collected' for these inputs
      x = CUBE e BY CUBE(id + 1); | an expression as a dimension
      g = GROUP e BY id; x = FOREACH g { f = FILTER e BY dno > group; GENERATE f; } | a nested operator that reads
      f = LOAD 'emp.csv'; x = FILTER f BY $0; | a bytearray as a condition
      f = LOAD 'emp.csv'; x = FOREACH f GENERATE ToDate($0); | a bytearray as the argument of ToDate
      SET a = b; | anything between a key and its value
      rmf 'a b'; | these quotes
      SELECT 1; | SQL
      x = LIMIT\u00A0e 1; | a no-break space
      x = LIMIT e 1 | a statement with no end
      """)
  void saysWhatPigWouldRefuse(String script, String feature) throws IOException {
    assertThat(headings(script))
        .satisfiesExactly(
            warning -> assertThat(warning).startsWith("warning: Pig would refuse " + feature),
            verdict -> assertThat(verdict).isEqualTo("a.pig suits Duroc, but not Apache Pig"));
  }
}
