package dev.duroc.sql.macro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.dialect.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks the dialects' tables, and holds {@code docs/dialects.md} to them. {@code -Drewrite=true}
 * writes its list.
 */
class DialectReferenceTest {
  private static final Path PAGE = Path.of("../docs/dialects.md");
  private static final String START = "with -Drewrite=true. -->\n";

  private static Stream<Dialect> dialects() {
    return Stream.of(Dialect.values()).filter(dialect -> !dialect.isDefault());
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void everyMacroParsesAndCallsOnlyMacrosThatExist(Dialect dialect) {
    MacroTable table = MacroTable.of(dialect);
    Set<String> called = new TreeSet<>();
    for (SqlMacro macro : table.all()) {
      macro.parameters().stream()
          .map(SqlMacro.Parameter::conversion)
          .filter(Objects::nonNull)
          .forEach(called::add);
      macro
          .body()
          .accept(
              new SqlBasicVisitor<Void>() {
                @Override
                public Void visit(SqlCall call) {
                  called.add(call.getOperator().getName());
                  return super.visit(call);
                }
              });
    }
    called.removeIf(
        name ->
            !name.startsWith("_")
                || !table.named(name).isEmpty()
                || !table.named(name.substring(1)).isEmpty());
    assertThat(called)
        .isSubsetOf(
            "_AS",
            "_TRY_AS",
            "_RESPELL",
            "_WITHOUT",
            "_REFUSE",
            "_ROUND_TO_SCALE",
            "_QUOTIENT",
            "_CUT_QUOTIENT",
            "_ROUNDED_QUOTIENT",
            "_DATE_TEMPLATE",
            "_INPUT_TEMPLATE");
  }

  @Test
  void thePageListsTheFunctions() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        page.substring(0, page.indexOf(START) + START.length())
            + "\n| Dialect | Functions |\n| --- | --- |\n"
            + dialects()
                .map(
                    dialect ->
                        "| "
                            + dialect
                            + " | "
                            + String.join(", ", MacroTable.of(dialect).functions())
                            + " |\n")
                .collect(joining());
    if (Boolean.getBoolean("rewrite")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).content(UTF_8).isEqualToNormalizingNewlines(expected);
  }
}
