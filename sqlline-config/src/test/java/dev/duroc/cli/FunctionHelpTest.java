package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.duroc.help.FunctionDoc;
import dev.duroc.session.FunctionHelp;
import dev.duroc.sql.function.FunctionRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FunctionHelpTest {
  private static final String OPERATOR = "\\W+|I?LIKE|SIMILAR TO|AT TIME ZONE|OVERLAPS";

  @TempDir Path directory;

  @Test
  void everyFunctionHasHelpOnce() {
    assertThat(names(/* sql= */ false)).doesNotHaveDuplicates();
    assertThat(names(/* sql= */ true))
        .doesNotHaveDuplicates()
        .containsAll(Sets.filter(FunctionRegistry.names(), name -> !name.matches(OPERATOR)));
    assertThat(FunctionHelp.entries())
        .allSatisfy(entry -> assertThat(entry.doc().example()).as(entry.doc().call()).isNotEmpty());
  }

  private static List<String> names(boolean sql) {
    return FunctionHelp.entries().stream()
        .filter(entry -> entry.sql() == sql)
        .flatMap(entry -> entry.doc().names().stream())
        .toList();
  }

  @Test
  void everyExampleGivesWhatItSaysUnderEachName() throws IOException {
    Files.writeString(directory.resolve("one"), "1\n");
    StringBuilder script =
        new StringBuilder("one = LOAD 'one' AS (n:int); DEFINE f PluckTuple('n');\n");
    List<FunctionDoc> asked = new ArrayList<>();
    for (FunctionHelp entry : FunctionHelp.entries()) {
      for (String name : entry.doc().names()) {
        String example = entry.exampleOf(name);
        script.append(entry.sql() ? example : "r = FOREACH one GENERATE " + example + "; DUMP r");
        script.append("; DESCRIBE one;\n");
        asked.add(entry.doc());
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
