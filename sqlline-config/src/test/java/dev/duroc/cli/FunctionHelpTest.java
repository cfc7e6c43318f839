package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.duroc.builtin.Builtins;
import dev.duroc.session.FunctionHelp;
import dev.duroc.sql.function.ScalarFunction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionHelpTest {
  private static final String OPERATOR = "\\W+|I?LIKE|SIMILAR TO|OVERLAPS";

  @TempDir Path directory;

  @Test
  void everyFunctionInTheTablesHasHelp() {
    assertThat(Builtins.names()).filteredOn(name -> lacksHelp(name, /* sql= */ false)).isEmpty();
    assertThat(ScalarFunction.names())
        .filteredOn(name -> !name.matches(OPERATOR))
        .filteredOn(name -> lacksHelp(name, /* sql= */ true))
        .isEmpty();
  }

  private static boolean lacksHelp(String name, boolean sql) {
    return FunctionHelp.entries().stream()
        .noneMatch(entry -> entry.sql() == sql && entry.names().contains(name));
  }

  @Test
  void everyExampleGivesWhatItSaysUnderEachName() throws IOException {
    Files.writeString(directory.resolve("one"), "1\n");
    StringBuilder script =
        new StringBuilder("one = LOAD 'one' AS (n:int); DEFINE f PluckTuple('n');\n");
    List<FunctionHelp> asked = new ArrayList<>();
    for (FunctionHelp entry : FunctionHelp.entries()) {
      for (String name : entry.names()) {
        String example = entry.exampleOf(name);
        script.append(entry.sql() ? example : "r = FOREACH one GENERATE " + example + "; DUMP r");
        script.append("; DESCRIBE one;\n");
        asked.add(entry);
      }
    }
    Outcome outcome = Outcome.of(directory, "run", "--format", "pig", "-e", script.toString());
    assertThat(outcome.errors()).isEmpty();
    List<String> answers = Splitter.on(")\none: {n: int}\n").splitToList(outcome.out());
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < asked.size(); i++) {
      if (!asked.get(i).result().isEmpty()) {
        softly
            .assertThat(answers.get(i).substring(1).replace(")\n(", ", "))
            .as(asked.get(i).example())
            .isEqualTo(asked.get(i).result().replace("NULL", ""));
      }
    }
    softly.assertAll();
  }

  @Test
  void anOperatorShowsItsForm() {
    assertThat(Outcome.of(directory, "-e", "help filter").out())
        .isEqualTo("FILTER relation BY condition\n");
  }

  @Test
  void aMisspeltNameGetsASuggestion() {
    assertThat(Outcome.of(directory, "-e", "help tokenise").errors())
        .contains("did you mean `TOKENIZE`?");
  }
}
