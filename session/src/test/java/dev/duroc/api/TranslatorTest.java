package dev.duroc.api;

import static org.assertj.core.api.Assertions.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TranslatorTest {
  private static final String ROOTS = "a = LOAD 'a' AS (x:double); b = FOREACH a GENERATE SQRT(x);";

  private final List<String> warnings = new ArrayList<>();
  private final Translator translator =
      Translator.withoutData().withoutComments().warningTo(warnings::add);

  @Test
  void aBareTranslationStillWarnsWhereItsRowsMayDiffer() {
    assertThat(translator.toSql(ROOTS, "postgresql")).doesNotContain("--");
    assertThat(warnings)
        .singleElement(STRING)
        .contains("may not give Pig's rows (script:1:52)", "NaN");
  }

  @Test
  void aWarningInsideASubqueryIsNotLost() {
    translator.toSql(ROOTS + "c = FOREACH a GENERATE x + b.$0;", "duckdb");
    assertThat(warnings).singleElement(STRING).contains("NaN");
  }

  @Test
  void aGuessThatNoCommentOwnsUpToIsAWarning() {
    translator.toPigLatin("SELECT name FROM pigs");
    assertThat(warnings).singleElement(STRING).contains("`pigs`, so its columns are guessed");
  }

  @Test
  void anExactTranslationSaysNothing() {
    translator.toSql(ROOTS + "c = FILTER a BY x > 1;", "postgresql");
    assertThat(warnings).isEmpty();
  }
}
