package dev.duroc.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multimap;
import dev.duroc.builtin.BuiltinRegistry;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.validate.OperatorTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code docs/functions.md} to the declarations. {@code -Drewrite=true} writes it. */
class FunctionReferenceTest {
  private static final Path PAGE = Path.of("../docs/functions.md");

  private static final String OPENING =
      """
      <!-- Made from the functions' declarations by FunctionReferenceTest, with -Drewrite=true. -->

      # Functions

      Every function of [Pig Latin](#pig-latin) and of [SQL](#sql), with an example that the tests run.
      `help NAME` shows the same in the shell. [Brackets] mark what may be left out.
      """;

  private static final String PIG_LATIN =
      """

      ## Pig Latin

      Names are case-sensitive. Pig's classes for one type, such as `StringConcat` and `LongSum`, name the
      same functions. The rest, such as `InvokeForString` and `UniqueID`, run [from Pig's jar](user-code.md).
      """;

  private static final String SQL =
      """

      ## SQL

      See also [operators, templates and time zones](sql-functions.md).
      """;

  @Test
  void thePageSaysWhatTheDeclarationsDo() throws IOException {
    String page =
        OPENING
            + PIG_LATIN
            + sections(BuiltinRegistry.help(), /* sql= */ false)
            + SQL
            + sections(OperatorTable.help(), /* sql= */ true);
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).content(UTF_8).isEqualToNormalizingNewlines(page);
  }

  private static String sections(Multimap<FunctionCategory, FunctionDoc> functions, boolean sql) {
    StringBuilder text = new StringBuilder();
    for (FunctionCategory category : EnumSet.copyOf(functions.keySet())) {
      text.append("\n### ").append(category.title()).append("\n\n");
      if (sql && !category.from().isEmpty()) {
        text.append("The examples read ").append(code(category.from().strip())).append(".\n\n");
      }
      text.append("| Function | Meaning | Example | Gives |\n| --- | --- | --- | --- |\n");
      functions.get(category).stream()
          .sorted(comparing(FunctionDoc::name, String.CASE_INSENSITIVE_ORDER))
          .forEach(doc -> text.append(row(doc)));
    }
    return text.toString();
  }

  private static String row(FunctionDoc doc) {
    String synonyms = doc.synonyms().stream().map(name -> ", " + code(name)).collect(joining());
    String result = doc.result().equals(FunctionDoc.VARIES) ? "varies" : code(doc.result());
    String example = doc.example().startsWith("* FROM") ? "SELECT " + doc.example() : doc.example();
    return Stream.of(code(doc.call()) + synonyms, doc.description(), code(example), result)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }

  private static String code(String text) {
    return "`" + text + "`";
  }
}
