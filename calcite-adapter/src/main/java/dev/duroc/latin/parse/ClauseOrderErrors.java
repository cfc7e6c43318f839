package dev.duroc.latin.parse;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.syntax.PigKeywords;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Explains the statements whose words are right, but in the wrong order or wrongly joined. */
final class ClauseOrderErrors extends SyntaxErrorContext {
  private static final Set<String> ORDERINGS = Set.of("<", "<=", ">", ">=");
  private static final Set<String> CHAINED = Set.of("LIMIT", "ORDER", "GROUP", "FILTER", "FOREACH");

  ClauseOrderErrors(PigTokenStream tokens, int index) {
    super(tokens, index);
  }

  Optional<Diagnostic> inOperator() {
    if (word(index - 1).equals("FOR") && word(index).equals("EACH")) {
      return slip("FOREACH is one word", span(index - 1, index), "write `FOREACH`");
    } else if (index == 3 && isName(2) && Set.of("UNION", "CROSS").contains(word(3))) {
      return slip(
          word(3) + " goes before its inputs",
          here,
          "write `" + word(3) + " " + text(2) + ", " + text(4) + "`");
    } else if (Set.of("LEFT", "RIGHT", "FULL").contains(word(index))
        && text(index - 1).equals("=")) {
      return slip(
          word(index) + " goes after the first key",
          here,
          "the form is `JOIN a BY key " + word(index) + " OUTER, b BY key`");
    } else if (word(index - 2).equals("BY") && word(index - 1).equals("ALL")) {
      return slip(
          "ALL takes no BY",
          span(index - 2, index - 1),
          "write `GROUP " + text(index - 3) + " ALL`");
    } else if (word(index).equals("BY") && text(index - 2).equals("=") && isReserved(index - 1)) {
      return slip(
          word(index - 1) + " needs a relation before BY",
          here,
          StatementUsage.near(tokens, index));
    } else if (word(index - 1).equals("LIMIT") && type(index) == PigLatinLexer.INTEGER) {
      String relation = isName(index + 1) ? text(index + 1) : "relation";
      return slip(
          "LIMIT names its relation first", here, "write `LIMIT " + relation + " " + found + "`");
    } else if (word(index - 2).equals("DISTINCT") && word(index).equals("BY")) {
      return distinctField(here, text(index - 1), text(index + 1));
    } else if (word(index - 2).equals("GENERATE") && word(index - 1).equals("DISTINCT")) {
      return distinctField(span(index - 1, index - 1), text(3), found);
    } else if (CHAINED.contains(word(index))
        && !startsLine(index)
        && tokens.allows(index, Token.EOF)) {
      return slip(
          "a statement has one operator",
          here,
          "end this one with `;`, and give " + word(index) + " a statement of its own");
    }
    return inBlock();
  }

  private Optional<Diagnostic> distinctField(Span where, String relation, String field) {
    return slip(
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
      return slip("this block has no GENERATE", here, "end it with `GENERATE expression, ...;`");
    }
    return IntStream.of(index - 1, index)
        .filter(at -> text(at - 1).equals("=") && isName(at + 1))
        .filter(at -> Set.of("GROUP", "COGROUP", "JOIN", "UNION").contains(word(at)))
        .mapToObj(
            at ->
                error(word(at) + " cannot stand in a block", span(at, at))
                    .because("a block allows FILTER, ORDER, DISTINCT, LIMIT, CROSS and FOREACH")
                    .fix("give it a statement of its own, outside the block"))
        .findFirst();
  }

  Optional<Diagnostic> inPunctuation() {
    String before = text(index - 1);
    if (found.equals("#") && index == 0) {
      return slip("`#` does not start a comment", here, "write `--`");
    } else if (found.equals("=>") || (found.equals("=") && text(index + 1).equals("<"))) {
      String meant = found.equals("=>") ? ">=" : "<=";
      return tokens.allows(index, literal(meant))
          ? slip("the `=` of this comparison goes last", here, "write `" + meant + "`")
          : Optional.empty();
    } else if (ORDERINGS.contains(found) && ORDERINGS.contains(text(index - 2))) {
      return slip(
          "comparisons cannot be chained",
          here,
          "write `%s AND %s`"
              .formatted(span(index - 3, index - 1).text(), span(index - 1, index + 1).text()));
    } else if (before.equals(",")
        && (type(index) == Token.EOF || Set.of(")", ";").contains(found))) {
      return slip("nothing follows this comma", span(index - 1, index - 1), "remove it");
    } else if (found.equals(":")
        && isName(index - 1)
        && isName(index + 1)
        && touchesNext(index - 1)) {
      return slip(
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
      return slip(
          "a colon goes between a field and its type",
          here,
          "write `" + before + ":" + found + "`");
    } else if (isName(index)
        && word(2).equals("FOREACH")
        && tokens.allows(index, PigLatinLexer.AS)
        && (type(index + 1) == Token.EOF || Set.of(",", ";").contains(text(index + 1)))) {
      return slip(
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
    while (touchesNext(last)) {
      last++;
    }
    Span path = span(index, last);
    return slip(
        "a path goes in single quotes", path, "write `" + PigKeywords.quote(path.text()) + "`");
  }

  private boolean touchesNext(int at) {
    return type(at + 1) != Token.EOF
        && tokens.get(at + 1).getStartIndex() == tokens.get(at).getStopIndex() + 1;
  }

  private static Optional<Diagnostic> slip(String summary, Span where, String fix) {
    return Optional.of(error(summary, where).fix(fix));
  }
}
