package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reports what Duroc accepts but Pig rejects outside the grammar: in whitespace, Grunt commands and
 * SQL.
 */
final class PigLexicalCompatibility {
  private static final Pattern UNUSUAL_WHITESPACE =
      Pattern.compile(
          "--.*|/\\*(?s:.*?)(?:\\*/|\\z)|'(?:[^'\\\\\\n]++|\\\\.)*+'?|([\\u00A0\\uFEFF])");

  private PigLexicalCompatibility() {}

  /**
   * Reports the first no-break space or byte order mark. These invisible characters come with text
   * from slides and editors.
   */
  static void checkWhitespace(Source source, Consumer<Diagnostic> warnings) {
    for (Matcher found = UNUSUAL_WHITESPACE.matcher(source.text()); found.find(); ) {
      if (found.group(1) != null) {
        warnings.accept(
            Diagnostic.notInPig("a no-break space or a byte order mark")
                .at(source.span(found.start(), found.end()))
                .fix("put a plain space in place of each"));
        return;
      }
    }
  }

  /** Checks a Grunt command or a SQL statement. */
  static void checkCommandOrSql(
      Statement statement, boolean imported, Consumer<Diagnostic> warnings) {
    if (statement instanceof Statement.Sql || statement instanceof Statement.Assign) {
      warnings.accept(
          Diagnostic.notInPig("SQL")
              .at(statement.span())
              .fix("`duroc translate` turns it into Pig Latin"));
    } else if (imported) {
      warnings.accept(
          Diagnostic.notInPig("a command in an imported file")
              .at(statement.span())
              .fix("use `run` in place of IMPORT"));
    } else if (statement instanceof Statement.Command command) {
      String name = command.name().text();
      List<StringLiteral> words = command.arguments();
      if (name.equals("set") && words.size() > 2) {
        warnings.accept(
            Diagnostic.notInPig("anything between a key and its value")
                .at(words.get(1).span())
                .fix("leave it out"));
      } else if (name.equals("set")
          && words.size() == 2
          && words.get(0).value().equals("debug")
          && !words.get(1).value().matches("on|off")) {
        warnings.accept(
            Diagnostic.notInPig("this value for `debug`")
                .at(words.get(1).span())
                .fix("write `on` or `off`"));
      } else if (name.equals("mkdir") && words.size() > 1) {
        warnings.accept(
            Diagnostic.notInPig("several paths after `mkdir`")
                .at(words.get(1).span())
                .fix("write `fs -mkdir -p`"));
      }
      for (StringLiteral word : words) {
        String written = word.span().text();
        boolean quotable = Set.of("set", "sh", "register").contains(name);
        if ((written.startsWith("'") && !quotable)
            || (written.startsWith("\"") && !name.equals("sh"))) {
          warnings.accept(
              Diagnostic.notInPig("these quotes")
                  .at(word.span())
                  .fix(quotable ? "use single quotes" : "leave them out"));
        }
      }
    }
  }
}
