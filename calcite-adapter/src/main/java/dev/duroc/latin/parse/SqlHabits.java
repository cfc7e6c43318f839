package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.latin.grammar.PigLatinLexer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Explains the syntax errors that come of writing Pig Latin as if it were SQL or Java. */
final class SqlHabits extends Mistake {
  private static final List<String> TYPES =
      List.of(
          "int",
          "long",
          "float",
          "double",
          "chararray",
          "bytearray",
          "boolean",
          "datetime",
          "biginteger",
          "bigdecimal",
          "tuple",
          "bag",
          "map");

  private static final Map<String, String> FOREIGN_TYPES =
      Map.of(
          "STRING",
          "chararray",
          "VARCHAR",
          "chararray",
          "TEXT",
          "chararray",
          "CHAR",
          "chararray",
          "INTEGER",
          "int",
          "BIGINT",
          "long",
          "DECIMAL",
          "bigdecimal",
          "DATE",
          "datetime",
          "TIMESTAMP",
          "datetime",
          "BOOL",
          "boolean");

  /** What other languages write, and how Pig Latin says it. */
  private static final Map<String, String> FOREIGN_WORDS =
      Map.of(
          "<>", "write `!=`",
          "&&", "write `AND`",
          "||", "write `OR` between conditions, and `CONCAT(a, b)` to join text",
          "!", "write `NOT`",
          "//", "start a comment with `--`",
          "LIKE", "write `MATCHES` and a regular expression: `LIKE 'A%'` is `MATCHES 'A.*'`",
          "BETWEEN", "write `x >= low AND x <= high`",
          "ON", "give each input its key: `JOIN a BY id, b BY id`",
          "WHERE", "keep rows with a statement of its own: `FILTER relation BY condition`",
          "HAVING", "keep groups with a statement of its own: `FILTER relation BY condition`");

  SqlHabits(Tokens tokens, int index) {
    super(tokens, index);
  }

  Optional<Diagnostic> foreign() {
    if (found.equals("=") && tokens.allows(index, literal("=="))) {
      return Optional.of(
          error("`=` does not compare", here)
              .because("it only names a relation")
              .fix("write `" + text(index - 1) + " == " + text(index + 1) + "`"));
    } else if (word(index).equals("NOT")
        && Set.of("IN", "MATCHES", "LIKE").contains(word(index + 1))) {
      String test = word(index + 1).equals("IN") ? " IN (...)" : " MATCHES '...'";
      return Optional.of(
          error("NOT goes before the whole test", here)
              .fix("write `NOT " + text(index - 1) + test + "`"));
    } else if (word(index).equals("WHERE") && tokens.allows(index, PigLatinLexer.BY)) {
      return Optional.of(error("Pig Latin has no `" + found + "`", here).fix("write `BY`"));
    } else if (word(index - 1).equals("DISTINCT")
        && text(index - 2).equals("(")
        && !tokens.allows(index, PigLatinLexer.IDENTIFIER)) {
      return Optional.of(
          error("a function cannot take DISTINCT", tokens.span(tokens.get(index - 1)))
              .fix(
                  "use a block: `FOREACH groups { each = DISTINCT bag.field; GENERATE group, COUNT(each); }`"));
    } else if (word(index - 2).equals("DISTINCT") && found.equals(".")) {
      return Optional.of(
          error("DISTINCT takes a whole relation", here)
              .fix(
                  "choose the field first: `DISTINCT (FOREACH "
                      + text(index - 1)
                      + " GENERATE "
                      + text(index + 1)
                      + ")`"));
    } else if (word(2).equals("LOAD") && word(4).equals("AS") && word(index - 1).equals("USING")) {
      return Optional.of(
          error("USING goes before AS", tokens.span(tokens.get(index - 1)))
              .fix(Usage.near(tokens, index)));
    } else if (word(2).equals("JOIN")
        && index <= 6
        && IntStream.range(index, index + 6).anyMatch(i -> word(i).equals("ON"))) {
      return Optional.of(
          error("JOIN has no ON in Pig Latin", here).fix(requireNonNull(FOREIGN_WORDS.get("ON"))));
    }
    return Optional.ofNullable(FOREIGN_WORDS.get(word(index)))
        .map(fix -> error("Pig Latin has no `" + found + "`", here).fix(fix));
  }

  Optional<Diagnostic> unknownType() {
    boolean cast =
        text(index - 1).equals(")")
            && text(index - 3).equals("(")
            && FOREIGN_TYPES.containsKey(word(index - 2));
    int at = cast ? index - 2 : index;
    if (!cast
        && !(type(at) == PigLatinLexer.IDENTIFIER && tokens.allows(at, PigLatinLexer.CHARARRAY))) {
      return Optional.empty();
    }
    String known = FOREIGN_TYPES.get(word(at));
    return Optional.of(
        error("no type named `" + text(at) + "`", tokens.span(tokens.get(at)))
            .fix(
                known != null
                    ? "did you mean `" + known + "`?"
                    : Spelling.suggest(text(at), TYPES, "use one of " + String.join(", ", TYPES))));
  }

  /** In {@code GROUP emp BY dno, name} the second key is read as a second relation. */
  Optional<Diagnostic> bareKeys() {
    int by = index - 1;
    while (by >= 0 && !word(by).equals("BY")) {
      by--;
    }
    boolean afterComma =
        text(index - 2).equals(",")
            || (text(index - 1).equals(",") && type(index) == PigLatinLexer.POSITION);
    if (by < 2
        || !afterComma
        || !word(by - 2).endsWith("GROUP")
        || type(index) == PigLatinLexer.IDENTIFIER) {
      return Optional.empty();
    }
    int last = by + 1;
    while (type(last + 1) != Token.EOF && !isReserved(last + 1)) {
      last++;
    }
    Span keys = tokens.span(tokens.get(by + 1), tokens.get(last));
    boolean named =
        type(by + 1) == PigLatinLexer.IDENTIFIER && type(last) == PigLatinLexer.IDENTIFIER;
    String parts =
        named
            ? "; the parts are then `group." + text(by + 1) + "` and `group." + text(last) + "`"
            : "";
    return Optional.of(
        error("a key of several fields needs parentheses", keys)
            .fix("write `BY (" + keys.text() + ")`" + parts));
  }
}
