package dev.duroc.pig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.cli.ScriptFolder;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What shows of Pig's tasks in RANK and STREAM: their files, and when a command starts. */
class RankAndStreamTest extends ScriptFolder {
  @ParameterizedTest
  @ValueSource(strings = {"RANK e BY id", "RANK e BY id PARALLEL 2", "RANK (GROUP e BY id)"})
  void mappersWriteARank(String rank) throws IOException {
    run("SET default_parallel 2; r = " + rank + "; STORE r INTO 'out';");
    assertThat(folder.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("_SUCCESS", "part-m-00000");
  }

  @ParameterizedTest
  @ValueSource(strings = {"`wc -l`", "`grep Ann`", "`cp in out` INPUT('in') OUTPUT('out')"})
  void aCommandDoesNotStartWithoutRows(String command) throws IOException {
    assertThat(
            run(
                "DEFINE c "
                    + command
                    + "; none = FILTER e BY id > 9; s = STREAM none THROUGH c; DUMP s;"))
        .isEqualTo(new Outcome(0, "", ""));
  }

  @Test
  void aFailedCommandIsAFailedJob() throws IOException {
    assertThat(run("s = STREAM e THROUGH `false`; DUMP s;").status()).isEqualTo(6);
    assertThat(run("s = STREAM e THROUGH `false`; STORE s INTO 'out';").status()).isEqualTo(2);
  }
}
