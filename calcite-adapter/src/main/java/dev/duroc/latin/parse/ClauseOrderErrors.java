package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Diagnoses statements that have the right words, but in the wrong order or with the wrong
 * punctuation.
 */
final class ClauseOrderErrors extends SyntaxErrorContext {
  private static final Set<String> ORDERINGS = Set.of("<", "<=", ">", ">=");
  private static final Set<String> CHAINED = Set.of("LIMIT", "ORDER", "GROUP", "FILTER", "FOREACH");

  ClauseOrderErrors(PigTokenStream tokens, int index) {
    super(tokens, index);
  }

  Optional<Diagnostic> inOperator() {
    if (word(index - 1).equals("FOR") && word(index).equals("EACH")) {
      return diagnosis("FOREACH is one word", span(index - 1, index), "write `FOREACH`");
    } else if (index == 3 && isName(2) && Set.of("UNION", "CROSS").contains(word(3))) {
      return diagnosis(
          word(3) + " goes before its inputs",
          here,
          "write `" + word(3) + " " + text(2) + ", " + text(4) + "`");
    } else if (Set.of("LEFT", "RIGHT", "FULL").contains(word(index))
        && text(index - 1).equals("=")) {
      return diagnosis(
          word(index) + " goes after the first key",
          here,
          "the form is `JOIN a BY key " + word(index) + " OUTER, b BY key`");
    } else if (word(index - 2).equals("BY") && word(index - 1).equals("ALL")) {
      return diagnosis(
          "ALL takes no BY",
          span(index - 2, index - 1),
          "write `GROUP " + text(index - 3) + " ALL`");
    } else if (word(index).equals("BY") && text(index - 2).equals("=") && isReserved(index - 1)) {
      return diagnosis(
          word(index - 1) + " needs a relation before BY",
          here,
          StatementUsage.near(tokens, index));
    } else if (word(index - 1).equals("LIMIT") && type(index) == PigLatinLexer.INTEGER) {
      String relation = isName(index + 1) ? text(index + 1) : "relation";
      return diagnosis(
          "LIMIT names its relation first", here, "write `LIMIT " + relation + " " + found + "`");
    } else if (word(index - 2).equals("DISTINCT") && word(index).equals("BY")) {
      return distinctField(here, text(index - 1), text(index + 1));
    } else if (word(index - 2).equals("GENERATE") && word(index - 1).equals("DISTINCT")) {
      return distinctField(span(index - 1, index - 1), text(3), found);
    } else if (CHAINED.contains(word(index))
        && !startsLine(index)
        && tokens.allows(index, Token.EOF)) {
      return diagnosis(
          "a statement has one operator",
          here,
          "end this one with `;`, and give " + word(index) + " a statement of its own");
    }
    return inBlock();
  }

  private Optional<Diagnostic> distinctField(Span where, String relation, String field) {
    return diagnosis(
        "DISTINCT takes a whole relation",
        where,
        "choose the field first: `DISTINCT (FOREACH " + relation + " GENERATE " + field + ")`");
  }

  private Optional<Diagnostic> inBlock() {
    if (!word(2).equals("FOREACH") || !text(4).equals("{")) {
      return Optional.empty();
    } else if (found.equals("}")
        && text(index - 1).equals(";")
        && !tokens.allows(index, literal("}"))) {
      return diagnosis(
          "this block has no GENERATE", here, "end it with `GENERATE expression, ...;`");
    }
    return IntStream.of(index - 1, index)
        .filter(at -> text(at - 1).equals("=") && isName(at + 1))
        .filter(at -> Set.of("GROUP", "COGROUP", "JOIN", "UNION").contains(word(at)))
        .mapToObj(
            at ->
                error(word(at) + " is not allowed in a block", span(at, at))
                    .because("a block allows FILTER, ORDER, DISTINCT, LIMIT, CROSS and FOREACH")
                    .fix("give it a statement of its own, outside the block"))
        .findFirst();
  }

  Optional<Diagnostic> inPunctuation() {
    String before = text(index - 1);
    if (found.equals("#") && index == 0) {
      return diagnosis("`#` does not start a comment", here, "write `--`");
    } else if (found.equals("=>") || (found.equals("=") && text(index + 1).equals("<"))) {
      String meant = found.equals("=>") ? ">=" : "<=";
      return tokens.allows(index, literal(meant))
          ? diagnosis("the `=` of this comparison goes last", here, "write `" + meant + "`")
          : Optional.empty();
    } else if (ORDERINGS.contains(found) && ORDERINGS.contains(text(index - 2))) {
      return diagnosis(
          "comparisons cannot be chained",
          here,
          "write `%s AND %s`"
              .formatted(span(index - 3, index - 1).text(), span(index - 1, index + 1).text()));
    } else if (before.equals(",")
        && (type(index) == Token.EOF || Set.of(")", ";").contains(found))) {
      return diagnosis("nothing follows this comma", span(index - 1, index - 1), "remove it");
    } else if (found.equals(":")
        && isName(index - 1)
        && isName(index + 1)
        && isAdjacentToNext(index - 1)) {
      return diagnosis(
          "a field that came through a join takes two colons",
          here,
          "write `" + before + "::" + text(index + 1) + "`");
    } else if (Set.of("LOAD", "INTO").contains(word(index - 1))
        && type(index) != Token.EOF
        && type(index) != PigLatinLexer.STRING
        && tokens.allows(index, PigLatinLexer.STRING)) {
      return barePath();
    } else if (isName(index - 1)
        && SqlSyntaxInPigErrors.isType(found)
        && tokens.allows(index, literal(":"))) {
      return diagnosis(
          "a colon goes between a field and its type",
          here,
          "write `" + before + ":" + found + "`");
    } else if (isName(index)
        && word(2).equals("FOREACH")
        && tokens.allows(index, PigLatinLexer.AS)
        && (type(index + 1) == Token.EOF || Set.of(",", ";").contains(text(index + 1)))) {
      return diagnosis(
          "something is missing before `" + found + "`",
          here,
          "write `, "
              + found
              + "` for another field, or `AS "
              + found
              + "` to name the one before");
    }
    return Optional.empty();
  }

  private Optional<Diagnostic> barePath() {
    int last = index;
    while (isAdjacentToNext(last)) {
      last++;
    }
    Span path = span(index, last);
    return diagnosis(
        "a path goes in single quotes", path, "write `" + PigKeywords.quote(path.text()) + "`");
  }

  private boolean isAdjacentToNext(int at) {
    return type(at + 1) != Token.EOF
        && tokens.get(at + 1).getStartIndex() == tokens.get(at).getStopIndex() + 1;
  }

  private static Optional<Diagnostic> diagnosis(String summary, Span where, String fix) {
    return Optional.of(error(summary, where).fix(fix));
  }
}
