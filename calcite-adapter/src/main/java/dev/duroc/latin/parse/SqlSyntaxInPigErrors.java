package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Diagnoses the syntax errors that come from writing Pig Latin as if it were SQL or Java. */
final class SqlSyntaxInPigErrors extends SyntaxErrorContext {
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

  /** Tokens from other languages, each with advice on the Pig Latin equivalent. */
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

  SqlSyntaxInPigErrors(PigTokenStream tokens, int index) {
    super(tokens, index);
  }

  static boolean isType(String word) {
    return TYPES.contains(word.toLowerCase(Locale.ROOT));
  }

  /**
   * Recognises the usual forms of SQL predicates, casts and joins, and suggests the Pig Latin
   * equivalent.
   */
  Optional<Diagnostic> sqlConstruct() {
    if (word(index).equals("LIKE")
        && type(index + 1) == PigLatinLexer.STRING
        && !text(index + 1).contains("\\")) {
      String like = text(index + 1).substring(1, text(index + 1).length() - 1);
      return suggestEquivalent("LIKE", here, "MATCHES " + PigKeywords.quoteLikeAsRegex(like));
    } else if (word(index).equals("BETWEEN")
        && startsOperand(index - 1)
        && word(index + 2).equals("AND")) {
      return suggestEquivalent(
          "BETWEEN",
          here,
          "%1$s >= %2$s AND %1$s <= %3$s"
              .formatted(text(index - 1), text(index + 1), text(index + 3)));
    } else if (word(index).equals("AS") && word(index - 3).equals("CAST")) {
      String type =
          FOREIGN_TYPES.getOrDefault(word(index + 1), text(index + 1).toLowerCase(Locale.ROOT));
      return suggestEquivalent(
          "CAST", span(index - 3, index - 3), "(" + type + ")" + text(index - 1));
    }
    // t = JOIN a, b ON a.x = b.y; or t = a JOIN b ON a.x = b.y
    int on = word(2).equals("JOIN") ? 6 : 5;
    if ((word(2).equals("JOIN") || word(3).equals("JOIN"))
        && word(on).equals("ON")
        && text(on + 2).equals(".")
        && text(on + 6).equals(".")
        && type(on + 8) == Token.EOF) {
      return suggestEquivalent(
          "JOIN ... ON",
          span(on, on),
          "JOIN %s BY %s, %s BY %s"
              .formatted(text(on + 1), text(on + 3), text(on + 5), text(on + 7)));
    }
    return Optional.empty();
  }

  private static Optional<Diagnostic> suggestEquivalent(String sql, Span where, String pig) {
    return Optional.of(error("Pig Latin has no `" + sql + "`", where).fix("write `" + pig + "`"));
  }

  Optional<Diagnostic> foreignToken() {
    if (found.equals("=") && tokens.allows(index, literal("=="))) {
      return Optional.of(
          error("`=` does not compare", here)
              .because("it only names a relation")
              .fix(
                  "write `"
                      + (comparesTwoTokens() ? text(index - 1) + " == " + text(index + 1) : "==")
                      + "`"));
    } else if (word(index).equals("NOT")
        && Set.of("IN", "MATCHES", "LIKE").contains(word(index + 1))) {
      String test = word(index + 1).equals("IN") ? " IN (...)" : " MATCHES '...'";
      return Optional.of(
          error("NOT goes before the whole condition", here)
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
              .fix(StatementUsage.near(tokens, index)));
    } else if (word(2).equals("JOIN")
        && index <= 6
        && IntStream.range(index, index + 6).anyMatch(i -> word(i).equals("ON"))) {
      return Optional.of(
          error("JOIN has no ON in Pig Latin", here).fix(requireNonNull(FOREIGN_WORDS.get("ON"))));
    }
    return Optional.ofNullable(FOREIGN_WORDS.get(word(index)))
        .map(fix -> error("Pig Latin has no `" + found + "`", here).fix(fix));
  }

  private boolean startsOperand(int at) {
    return isReserved(at - 1) || text(at - 1).equals("(");
  }

  private boolean comparesTwoTokens() {
    return startsOperand(index - 1)
        && (type(index + 2) == Token.EOF
            || isReserved(index + 2)
            || Set.of(")", ";", "?").contains(text(index + 2)));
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
                    : SpellingSuggester.suggest(
                        text(at), TYPES, "use one of " + String.join(", ", TYPES))));
  }

  /**
   * Diagnoses a composite key without parentheses: in {@code GROUP emp BY dno, name}, the second
   * key is parsed as a second relation.
   */
  Optional<Diagnostic> unparenthesisedKeys() {
    int by = index - 1;
    while (by >= 0 && !word(by).equals("BY")) {
      by--;
    }
    boolean afterComma =
        text(index - 2).equals(",")
            || (text(index - 1).equals(",") && type(index) == PigLatinLexer.POSITION);
    // A JOIN with only one BY is missing its second key, not parentheses.
    boolean joins =
        word(2).equals("JOIN")
            && (by > 4 || IntStream.range(index, index + 20).anyMatch(i -> word(i).equals("BY")));
    if (by < 2
        || !afterComma
        || !(joins || word(by - 2).endsWith("GROUP"))
        || type(index) == PigLatinLexer.IDENTIFIER) {
      return Optional.empty();
    }
    int last = by + 1;
    while (type(last + 1) != Token.EOF && !isReserved(last + 1) && !word(last + 3).equals("BY")) {
      last++;
    }
    Span keys = tokens.span(tokens.get(by + 1), tokens.get(last));
    boolean named = !joins && isName(by + 1) && isName(last);
    String parts =
        named
            ? "; the parts are then `group." + text(by + 1) + "` and `group." + text(last) + "`"
            : "";
    return Optional.of(
        error("a key of several fields needs parentheses", keys)
            .fix("write `BY (" + keys.text() + ")`" + parts));
  }
}
