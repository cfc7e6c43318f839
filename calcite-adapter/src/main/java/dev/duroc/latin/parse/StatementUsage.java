package dev.duroc.latin.parse;

import com.google.common.collect.ImmutableMap;
import dev.duroc.latin.grammar.PigLatinLexer;
import java.util.Locale;
import java.util.Optional;

/** A syntax summary for each statement, shown with a syntax error or on request. */
public final class StatementUsage {
  private static final ImmutableMap<String, String> FORMS =
      ImmutableMap.<String, String>builder()
          .put("LOAD", "LOAD 'file' USING PigStorage(',') AS (name:type, ...)")
          .put("STORE", "STORE relation INTO 'folder' USING PigStorage(',')")
          .put("FOREACH", "FOREACH relation GENERATE expression AS name, ...")
          .put("FILTER", "FILTER relation BY condition")
          .put("GROUP", "GROUP relation BY key")
          .put("COGROUP", "COGROUP a BY key, b BY key")
          .put("JOIN", "JOIN a BY key LEFT OUTER, b BY key")
          .put("CROSS", "CROSS a, b")
          .put("UNION", "UNION a, b")
          .put("DISTINCT", "DISTINCT relation")
          .put("ORDER", "ORDER relation BY field DESC, ...")
          .put("RANK", "RANK relation BY field DESC DENSE")
          .put("LIMIT", "LIMIT relation 10")
          .put("SAMPLE", "SAMPLE relation 0.1")
          .put("SPLIT", "SPLIT relation INTO a IF condition, b OTHERWISE")
          .put("CUBE", "CUBE relation BY CUBE(a, b), ROLLUP(c, d)")
          .put("STREAM", "STREAM relation THROUGH command AS (name:type, ...)")
          .put("ASSERT", "ASSERT relation BY condition, 'message'")
          .put("DEFINE", "DEFINE name function('argument')")
          .put("IMPORT", "IMPORT 'file'")
          .buildOrThrow();

  private StatementUsage() {}

  /** The syntax summary of the statement that starts with this keyword. */
  public static Optional<String> of(String keyword) {
    return Optional.ofNullable(FORMS.get(keyword.toUpperCase(Locale.ROOT)));
  }

  /**
   * Returns a suggested fix that shows the syntax of the last operator before the token at {@code
   * index}.
   */
  static String near(PigTokenStream tokens, int index) {
    for (int i = index - 1; i >= 0; i--) {
      String form = FORMS.get(tokens.get(i).getText().toUpperCase(Locale.ROOT));
      if (form != null && (i == 0 || opensOperator(tokens, i))) {
        return "the form is `" + form + "`";
      }
    }
    return "a statement looks like `name = LOAD 'file';` or `DUMP name;`";
  }

  /** Distinguishes the operator GROUP from the field {@code group}. */
  private static boolean opensOperator(PigTokenStream tokens, int at) {
    String before = tokens.get(at - 1).getText();
    return before.equals("=")
        || before.equals("=>")
        || (before.equals("(") && tokens.get(at + 1).getType() == PigLatinLexer.IDENTIFIER);
  }
}
