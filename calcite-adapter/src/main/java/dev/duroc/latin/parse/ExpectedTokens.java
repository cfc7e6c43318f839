package dev.duroc.latin.parse;

import dev.duroc.latin.grammar.PigLatinLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/**
 * Describes, in the user's terms, the tokens that are valid at a position in a statement. It tries
 * each token type on the parser, because the parser's own expected set belongs to its last
 * decision, not to the position.
 */
record ExpectedTokens(PigTokenStream tokens, int index) {
  /**
   * Tokens left out of the list: operators that could continue any expression, and clauses that
   * only tune a job.
   */
  private static final Set<String> OMITTED =
      Set.of(
          "+",
          "-",
          "*",
          "/",
          "%",
          "==",
          "!=",
          "<",
          "<=",
          ">",
          ">=",
          "EQ",
          "NEQ",
          "LT",
          "LTE",
          "GT",
          "GTE",
          "MATCHES",
          "IS",
          "IN",
          "AND",
          "OR",
          ".",
          "..",
          "#",
          "$",
          "?",
          "@",
          "PARALLEL",
          "PARTITION",
          "ANY");

  List<String> list() {
    if (index == 0) {
      return List.of("a statement");
    } else if (allows(PigLatinLexer.NOT) && allows(PigLatinLexer.STRING)) {
      return List.of("an expression");
    } else if (allows(PigLatinLexer.FLOAT_NUMBER) && allows(PigLatinLexer.STRING)) {
      return List.of("a value");
    } else if (allows(PigLatinLexer.LOAD)
        && allows(PigLatinLexer.COGROUP)
        && !allows(PigLatinLexer.BY)) {
      return List.of("an operator such as LOAD or FOREACH");
    } else if (allows(PigLatinLexer.IDENTIFIER)) {
      return List.of("a name");
    } else if (allows(PigLatinLexer.CHARARRAY)) {
      return List.of("a type");
    }
    List<String> choices = new ArrayList<>();
    for (int type = 1; type <= PigLatinLexer.VOCABULARY.getMaxTokenType(); type++) {
      String symbol = symbolOf(type);
      if (!symbol.isEmpty() && !OMITTED.contains(symbol) && allows(type) && !isImplausible(type)) {
        choices.add(Character.isLetter(symbol.charAt(0)) ? symbol : "`" + symbol + "`");
      }
    }
    addIf(allows(PigLatinLexer.STRING), "text in single quotes", choices);
    addIf(allows(PigLatinLexer.INTEGER), "an integer", choices);
    addIf(allows(typeOf("+")), "an operator", choices);
    addIf(allows(Token.EOF) || choices.isEmpty(), "`;`", choices);
    return choices;
  }

  /**
   * Whether a token is valid only because the grammar lets any operator take a strategy, and any
   * name be a function name.
   */
  private boolean isImplausible(int type) {
    return type == PigLatinLexer.USING
        ? !tokens.get(2).getText().equalsIgnoreCase("LOAD")
            && !tokens.get(0).getText().equalsIgnoreCase("STORE")
        : type == typeOf("(") && allows(typeOf("+"));
  }

  /** The token type of a keyword or punctuation symbol. */
  static int typeOf(String symbol) {
    return IntStream.rangeClosed(1, PigLatinLexer.VOCABULARY.getMaxTokenType())
        .filter(type -> symbolOf(type).equals(symbol))
        .findFirst()
        .orElseThrow();
  }

  private static String symbolOf(int type) {
    String quoted = PigLatinLexer.VOCABULARY.getLiteralName(type);
    return quoted == null ? "" : quoted.substring(1, quoted.length() - 1);
  }

  private boolean allows(int type) {
    return tokens.allows(index, type);
  }

  private static void addIf(boolean allowed, String choice, List<String> choices) {
    if (allowed) {
      choices.add(choice);
    }
  }
}
