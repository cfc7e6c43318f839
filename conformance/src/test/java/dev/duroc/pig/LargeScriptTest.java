package dev.duroc.pig;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.cli.ScriptFolder;
import java.io.IOException;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Scripts far longer and wider than people write, as programs generate them. */
class LargeScriptTest extends ScriptFolder {
  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }

  @Test
  void fiveThousandStatementsRunAsOneChain() throws IOException {
    String chain =
        list(
            2_500,
            "\n",
            i -> "e = FOREACH e GENERATE id + 1 AS id, dno; e = FILTER e BY id > " + i + ";");
    assertThat(
            run(
                "d = FOREACH e GENERATE dno, name;"
                    + chain
                    + "j = JOIN e BY dno, d BY dno; g = GROUP j ALL; s = FOREACH g GENERATE SUM(j.id); DUMP s;"))
        .isEqualTo(new Outcome(0, "(5003)\n", ""));
  }

  @Test
  void aLongerChainIsRefused() throws IOException {
    assertThat(run("e = DISTINCT e;\n".repeat(10_000)).errors())
        .startsWith("error: this chain of operators is too long (a.pig:10001:5)");
  }

  @Test
  void twoThousandFieldsPassThroughEveryOperator() throws IOException {
    write("wide", list(2, "\n", row -> list(2_000, "\t", i -> String.valueOf(row + i))));
    Outcome outcome =
        run(
            "a = LOAD 'wide' AS ("
                + list(2_000, ",", i -> "f" + i + (i % 2 == 0 ? ":int" : ":long"))
                + ");"
                + "b = FOREACH a GENERATE "
                + list(2_000, ",", i -> "f" + i + " + 1 AS g" + i)
                + ";"
                + "g = GROUP b BY g0; f = FOREACH g GENERATE FLATTEN(b); j = JOIN f BY g0, e BY id; o = ORDER j BY g1 DESC; STORE o INTO 'out'; cat out");
    assertThat(outcome)
        .isEqualTo(
            new Outcome(
                0,
                list(2_000, "\t", i -> String.valueOf(i + 2))
                    + "\t2\tBo\t20\n"
                    + list(2_000, "\t", i -> String.valueOf(i + 1))
                    + "\t1\tAnn\t10\n",
                ""));
  }
}
