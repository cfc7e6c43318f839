package dev.duroc.latin.parse;

import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;

/**
 * Builds the error for a statement that does not parse. It recognises common mistakes, and
 * otherwise lists what was expected at the offending token.
 */
final class PigSyntaxErrors extends SyntaxErrorContext {
  private static final List<String> OPERATORS =
      List.of(
          "LOAD",
          "FOREACH",
          "FILTER",
          "GROUP",
          "COGROUP",
          "JOIN",
          "CROSS",
          "UNION",
          "DISTINCT",
          "ORDER",
          "RANK",
          "LIMIT",
          "SAMPLE",
          "CUBE",
          "STREAM");
  private static final List<String> STATEMENT_KEYWORDS =
      List.of(
          "DUMP",
          "DESCRIBE",
          "STORE",
          "SPLIT",
          "DEFINE",
          "REGISTER",
          "EXPLAIN",
          "ILLUSTRATE",
          "ASSERT",
          "IMPORT",
          "SELECT");

  private static final Map<String, String> SYNONYMS =
      Map.of(
          "PRINT",
          "DUMP",
          "DISPLAY",
          "DUMP",
          "SAVE",
          "STORE",
          "SORT",
          "ORDER",
          "READ",
          "LOAD",
          "UNIQUE",
          "DISTINCT");

  PigSyntaxErrors(PigTokenStream tokens, int index) {
    super(tokens, index);
  }

  Diagnostic explain() {
    SqlSyntaxInPigErrors sqlSyntax = new SqlSyntaxInPigErrors(tokens, index);
    ClauseOrderErrors clauseOrder = new ClauseOrderErrors(tokens, index);
    return Stream.<Supplier<Optional<Diagnostic>>>of(
            this::misquoted,
            this::reservedAlias,
            this::missingSemicolon,
            sqlSyntax::unknownType,
            clauseOrder::inPunctuation,
            sqlSyntax::sqlConstruct,
            sqlSyntax::foreignToken,
            clauseOrder::inOperator,
            sqlSyntax::unparenthesisedKeys,
            this::misplaced,
            this::misspelt,
            this::unbalancedBracket)
        .flatMap(diagnosis -> diagnosis.get().stream())
        .findFirst()
        .orElseGet(this::unexpected);
  }

  static DurocException unterminatedString(Span quote) {
    return error("this text has no closing quote", quote)
        .fix("end it with `'`; a quote inside text is written `\\'`")
        .toException();
  }

  static DurocException badEscape(Span escape, char letter) {
    return error("`\\" + letter + "` is not an escape", escape)
        .because("text allows `\\\\`, `\\'`, `\\n`, `\\r`, `\\t`, `\\b`, `\\f` and `\\u0041`")
        .fix("for a backslash, as in a regular expression, write `\\\\" + letter + "`")
        .toException();
  }

  static DurocException tooDeep(Span span, int limit) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "this is nested too deeply")
        .at(span)
        .because("the limit is " + limit + " levels")
        .fix("name a part of it in a statement of its own")
        .toException();
  }

  private Optional<Diagnostic> misquoted() {
    if (type(index) == PigLatinLexer.MISQUOTED) {
      return Optional.of(
          error("text goes in straight single quotes", here)
              .fix("write `" + PigKeywords.quote(found.substring(1, found.length() - 1)) + "`"));
    } else if (found.equals("/*")) {
      return Optional.of(error("this comment has no end", here).fix("close it with `*/`"));
    }
    // If a closing quote is missing, the string runs to the next quote, which is usually on a later
    // line.
    for (int i = 0; i <= index; i++) {
      if (text(i).equals("'") || (type(i) == PigLatinLexer.STRING && text(i).contains("\n"))) {
        Span span = tokens.span(tokens.get(i));
        return Optional.of(
            unterminatedString(span.source().span(span.start(), span.start() + 1)).diagnostic());
      }
    }
    return Optional.empty();
  }

  private Optional<Diagnostic> reservedAlias() {
    return isReserved(0) && text(1).equals("=")
        ? Optional.of(reserved(0, "a relation", "_rows"))
        : Optional.empty();
  }

  private Diagnostic reserved(int at, String what, String suffix) {
    return error(
            "`" + text(at) + "` is a reserved word and cannot name " + what,
            tokens.span(tokens.get(at)))
        .fix("choose another name, such as `" + text(at) + suffix + "`");
  }

  private Optional<Diagnostic> missingSemicolon() {
    // The next statement's alias may have been parsed as the last word of this statement.
    int next = found.equals("=") && startsLine(index - 1) ? index - 1 : index;
    boolean opens =
        STATEMENT_KEYWORDS.contains(word(next)) || PigKeywords.COMMANDS.contains(word(next));
    boolean inBlock = word(next).equals("GENERATE") || text(next).equals("}");
    boolean starts = startsLine(next) && (opens || inBlock || text(next + 1).equals("="));
    if (next == 0
        || text(next - 1).equals(";")
        || !(starts || text(next).equals("}"))
        || !(tokens.allows(next, Token.EOF) || tokens.allows(next, literal(";")))) {
      return Optional.empty();
    }
    Span last = tokens.span(tokens.get(next - 1));
    String what = text(next).equals("}") ? "`}`" : opens || inBlock ? word(next) : "statement";
    return Optional.of(
        error("this statement has no end", last.source().span(last.end(), last.end()))
            .fix(
                "add `;` before the " + what + " on line " + tokens.span(tokens.get(next)).line()));
  }

  private Optional<Diagnostic> misplaced() {
    if (found.equals("?")) {
      return Optional.of(
          error("a conditional with `?` needs parentheses around it", here)
              .fix("write `(condition ? a : b)`"));
    } else if (word(index).equals("FLATTEN") && text(index + 1).equals("(")) {
      return Optional.of(
          error("FLATTEN is not allowed here", here)
              .because("it must be a whole item of a GENERATE")
              .fix("flatten in one FOREACH, and use the fields in the next"));
    }
    // A word that can name a function is rejected only at the next token, if that is not a
    // parenthesis.
    for (int at : new int[] {index, index - 1}) {
      boolean usedAsName =
          type(at + 1) == Token.EOF
              || (!text(at + 1).equals("(")
                  && !Character.isLetterOrDigit(text(at + 1).charAt(0))
                  && type(at + 1) != PigLatinLexer.STRING
                  && type(at + 1) != PigLatinLexer.POSITION);
      boolean rejected = at == index || tokens.allows(index, literal("("));
      if (at > 0
          && isReserved(at)
          && usedAsName
          && rejected
          && tokens.allows(at, PigLatinLexer.IDENTIFIER)
          && !tokens.allows(index, PigLatinLexer.IDENTIFIER) == (at < index)) {
        return Optional.of(reserved(at, "a field or a relation", "_"));
      }
    }
    return Optional.empty();
  }

  private Optional<Diagnostic> misspelt() {
    if (index == 1 && type(0) == PigLatinLexer.IDENTIFIER) {
      String fix =
          OPERATORS.contains(word(1))
              ? "add `=` after `" + text(0) + "`"
              : SpellingSuggester.suggest(
                  SYNONYMS.getOrDefault(word(0), text(0)),
                  STATEMENT_KEYWORDS,
                  "a statement looks like `name = LOAD 'file';`, `DUMP name;` or `SELECT ...;`");
      Span first = tokens.span(tokens.get(0));
      return Optional.of(
          error("no statement starts with `" + text(0) + "`", first)
              .fix(
                  Dialect.ofClientCommand(first.source().text(), first.start())
                      .map(
                          dialect ->
                              "if this is " + dialect + ", add `--dialect " + dialect.flag() + "`")
                      .orElse(fix)));
    } else if (index == 3 && text(1).equals("=") && type(2) == PigLatinLexer.IDENTIFIER) {
      return Optional.of(
          error("no operator named `" + text(2) + "`", tokens.span(tokens.get(2)))
              .fix(
                  SpellingSuggester.suggest(
                      SYNONYMS.getOrDefault(word(2), text(2)),
                      OPERATORS,
                      "use one of " + String.join(", ", OPERATORS))));
    }
    return Optional.empty();
  }

  private Optional<Diagnostic> unbalancedBracket() {
    Deque<Token> open = new ArrayDeque<>();
    for (int i = 0; i < index; i++) {
      if (Set.of("(", "{", "[").contains(text(i))) {
        open.push(tokens.get(i));
      } else if (Set.of(")", "}", "]").contains(text(i))) {
        open.poll();
      }
    }
    if (open.isEmpty()) {
      return Set.of(")", "}", "]").contains(found)
          ? Optional.of(
              error("this `" + found + "` closes nothing", here)
                  .fix("remove it, or add the bracket that it should close"))
          : Optional.empty();
    }
    String opener = open.element().getText();
    String closer = Character.toString(")}]".charAt("({[".indexOf(opener)));
    boolean ended =
        type(index) == Token.EOF
            || found.equals(";")
            || word(index).equals("AS")
            || opener.equals("{");
    return ended && tokens.allows(index, literal(closer))
        ? Optional.of(
            error("this `" + opener + "` is never closed", tokens.span(open.element()))
                .fix(
                    "add `"
                        + closer
                        + "` after `"
                        + text(index - 1)
                        + "` on line "
                        + tokens.span(tokens.get(index - 1)).line()))
        : Optional.empty();
  }

  private Diagnostic unexpected() {
    List<String> expected = new ExpectedTokens(tokens, index).list();
    String choices =
        expected.size() == 1
            ? expected.get(0)
            : String.join(", ", expected.subList(0, expected.size() - 1))
                + " or "
                + Iterables.getLast(expected);
    boolean ended = type(index) == Token.EOF;
    String otherwise = StatementUsage.near(tokens, index);
    List<String> keywords = expected.stream().filter(choice -> choice.matches("[A-Z]+")).toList();
    return error(
            ended ? "this statement ends too soon" : "`" + found + "` is not allowed here", here)
        .because("expected " + choices)
        .fix(
            type(index) == PigLatinLexer.IDENTIFIER
                ? SpellingSuggester.suggest(found, keywords, otherwise)
                : otherwise);
  }
}
