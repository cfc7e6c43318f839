package dev.duroc.latin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest {
  private static final String SCRIPT =
      """
      %default floor 5
      -- The best paid of each department.
      t = FOREACH g {
        rich = FILTER emp BY sal > $floor AND name MATCHES 'A.*' OR NOT id IN (1, 2);
        best = ORDER rich BY sal DESC, $0;
        GENERATE FLATTEN(best.(id, sal)) AS (a:long, b), (group IS NULL ? 0 : -group) AS c, ['k'#1];
      }
      u = COGROUP t BY (a, 1) INNER, dept BY (dno, 2) PARALLEL 2;
      v = LOAD 'x' USING PigStorage('|') AS (m:map[int], b:bag{r:(x, y:float)});
      w = FOREACH v GENERATE CASE m#'k' WHEN 1 THEN SUM(b.y) ELSE 2.5 END, (tuple())null, m .. b;
      SPLIT w INTO p IF $0 > 1, q OTHERWISE;
      DUMP u
      DUMP q
      """;

  private final ScriptParameters parameters = new ScriptParameters((command, span) -> command);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "a = LOAD 'x';",
        "dump a",
        "a = FOREACH b { GENERATE c; }",
        "SELECT 1; -- one",
        "%default a 1"
      })
  void isCompleteOnceItsLanguageSaysSo(String text) {
    assertTrue(ScriptReader.isComplete(text, Dialect.POSTGRESQL));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = LOAD 'x'",
        "a = LOAD 'x;",
        "a = FOREACH b { c = 1;",
        "a = FOREACH b GENERATE {(1)}",
        "SELECT ';' -- ;",
        "EXPLAIN SELECT",
        "dump a; /* more"
      })
  void waitsForMore(String text) {
    assertFalse(ScriptReader.isComplete(text, Dialect.POSTGRESQL));
  }

  @Test
  void lineEndingsAndInvisibleSpacesChangeNothing() {
    Transcript clean = new Transcript(SCRIPT);
    assertEquals(List.of(), clean.diagnostics);
    assertEquals(
        clean.toString(), new Transcript("\uFEFF" + SCRIPT.replace("\n", "\r\n")).toString());
    assertEquals(clean.toString(), new Transcript(SCRIPT.replace(" = ", "\u00A0=\t")).toString());
  }

  @Test
  void everyDamagedScriptBindsOrIsExplained() {
    Random random = new Random(1);
    List<String> words = List.of(SCRIPT.split("\\b|(?<=\\W)", -1));
    for (int trial = 0; trial < 400; trial++) {
      List<String> damaged = new ArrayList<>(words);
      damaged.set(
          random.nextInt(words.size()),
          random.nextBoolean() ? "" : words.get(random.nextInt(words.size())));
      String script = String.join("", damaged);
      new Transcript(script)
          .diagnostics.forEach(
              said ->
                  assertTrue(
                      said.hasPosition()
                          && (said.fix() != null || said.code() == ErrorCode.UNSUPPORTED),
                      script + said.render()));
    }
  }

  @Test
  void quotedTextIsReadBackAsItWas() {
    Random random = new Random(1);
    for (int trial = 0; trial < 500; trial++) {
      StringBuilder text = new StringBuilder();
      random.ints(6, 0, 14).forEach(i -> text.append("\\$a{}';-/*\n\u0001é\"".charAt(i)));
      assertEquals(text.toString(), path("STORE a INTO " + PigKeywords.quote(text.toString())));
    }
  }

  @Test
  void laterParametersBeatEarlierOnesAndDefaultsBeatNone() {
    parameters.load(
        new Source("p", "\uFEFF# sizes\r\na = 1\r\nb='x y' # two words\r\nc=$a-z  \r\n"));
    parameters.define("a=2 3");
    assertEquals(
        "2 3|x y|1-z|4", path("%default a 0\n%default d 4\nSTORE t INTO '$a|$b|${c}|$d';"));
  }

  static Stream<IntFunction<String>> nestings() {
    return Stream.of(
        n -> "t = FILTER emp BY " + "(".repeat(n) + "sal > 1" + ")".repeat(n) + ";",
        n -> "t = FILTER emp BY " + "NOT ".repeat(n) + "sal > 1;",
        n -> "t = FOREACH emp GENERATE " + "- ".repeat(n) + "sal;",
        n ->
            "t = FOREACH emp GENERATE "
                + "CASE WHEN id > 1 THEN 1 ELSE ".repeat(n)
                + "2"
                + " END".repeat(n)
                + ";",
        n -> "t = FOREACH emp GENERATE sal" + " + 1".repeat(5 * n) + ";",
        n -> "t = LOAD 'x' AS (a:" + "(a:".repeat(n) + "int" + ")".repeat(n) + ");",
        n -> "t = " + "DISTINCT (".repeat(n) + "DISTINCT emp" + ")".repeat(n) + ";",
        n ->
            "t = FOREACH emp GENERATE "
                + "(".repeat(n / 9)
                + "sal"
                + " > 1 ? 1 : 2)".repeat(n / 9)
                + ";",
        n -> "t = FOREACH emp { a = sal;" + "a = a + a;".repeat(n / 9) + "GENERATE a; }",
        n -> "%declare a x\n" + "%declare a $a$a\n".repeat(n / 9) + "t = emp;");
  }

  @ParameterizedTest
  @MethodSource("nestings")
  void nestingHasALimitAboveRealUse(IntFunction<String> script) {
    assertEquals(List.of(), new Transcript(script.apply(90) + "STORE t INTO 'x';").diagnostics);
    assertEquals(
        ErrorCode.LIMIT_EXCEEDED, new Transcript(script.apply(300)).diagnostics.get(0).code());
  }

  @Test
  void aConditionMayHaveThousandsOfAlternatives() {
    assertEquals(
        List.of(),
        new Transcript(
                "t = FILTER emp BY id == 0" + " OR id == 1".repeat(3000) + "; STORE t INTO 'x';")
            .diagnostics);
  }

  private String path(String store) {
    return ((Statement.Store) new ScriptReader(new Source("a.pig", store), parameters).next())
        .path()
        .value();
  }
}
