package dev.duroc.sqllexer;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.dialect.Dialect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code SET dialect 'name'}. It decides how the rest of a text is divided into statements, so it
 * is recognised before that.
 */
public final class DialectSetting {
  /** Its first group is the dialect's name. */
  public static final Pattern PATTERN =
      Pattern.compile("(?i)SET\\s+dialect\\b\\s*(?:=|TO\\b)?\\s*['\"]?(\\w+)['\"]?");

  private DialectSetting() {}

  public static String statement(Dialect dialect) {
    return "SET dialect '" + dialect.flag() + "';";
  }

  /** Finds a dialect by its name, or fails with the choices. */
  public static Dialect named(String name) {
    List<String> names = Arrays.stream(Dialect.values()).map(Dialect::flag).toList();
    return Dialect.named(name)
        .orElseThrow(
            () ->
                Diagnostic.error(ErrorCode.BAD_VALUE, "Duroc reads no dialect named `" + name + "`")
                    .fix(
                        SpellingSuggester.suggest(
                            name, names, "use one of " + String.join(", ", names)))
                    .toException());
  }

  /** Divides a text before each such statement, and gives each part the dialect that it is in. */
  public static List<Span> sections(Span whole) {
    List<Span> sections = new ArrayList<>();
    Matcher setting = PATTERN.matcher(whole.source().text());
    Span rest = whole;
    SqlLexer lexer = lexer(rest, rest.start());
    boolean startsStatement = true;
    for (SqlToken.Type type; (type = lexer.next()) != SqlToken.Type.END; ) {
      if (startsStatement && setting.region(lexer.start(), whole.end()).lookingAt()) {
        sections.add(rest.source().span(rest.start(), lexer.start()));
        Span statement = rest.source().span(lexer.start(), setting.end());
        try {
          rest = rest.source().in(named(setting.group(1))).span(lexer.start(), whole.end());
        } catch (DurocException e) {
          throw e.orAt(statement);
        }
        lexer = lexer(rest, statement.end());
      } else if (type != SqlToken.Type.COMMENT) {
        startsStatement = whole.source().text().charAt(lexer.start()) == ';';
      }
    }
    sections.add(rest);
    return sections;
  }

  private static SqlLexer lexer(Span text, int from) {
    return new SqlLexer(text.source().text(), from, text.end(), text.dialect());
  }
}
