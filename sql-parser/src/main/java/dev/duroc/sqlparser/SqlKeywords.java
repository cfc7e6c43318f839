package dev.duroc.sqlparser;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;

/** Maps words and symbols to the grammar's token types. */
final class SqlKeywords {
  private static final Map<String, Integer> TYPES = new HashMap<>();

  private static final Map<String, Integer> SYMBOLIC_TYPES = new HashMap<>();

  static {
    for (int type = 1; type <= SqlBaseParser.VOCABULARY.getMaxTokenType(); type++) {
      String literal = SqlBaseParser.VOCABULARY.getLiteralName(type);
      if (literal != null) {
        TYPES.put(literal.substring(1, literal.length() - 1), type);
      } else {
        SYMBOLIC_TYPES.put(SqlBaseParser.VOCABULARY.getSymbolicName(type), type);
      }
    }
    // JDBC drivers take a doubled question mark for the operator.
    TYPES.put("??", SqlBaseParser.OPERATOR);
  }

  private SqlKeywords() {}

  static int typeOf(SqlToken token) {
    return switch (token.type()) {
      case WORD -> TYPES.getOrDefault(Ascii.toUpperCase(token.text()), SqlBaseParser.WORD);
      case SYMBOL ->
          TYPES.getOrDefault(
              token.text(),
              "+-*/<>=~!@#%^&|?".indexOf(token.text().charAt(0)) >= 0
                  ? SqlBaseParser.OPERATOR
                  : SqlBaseParser.OTHER);
      case QUOTED_NAME -> SqlBaseParser.QUOTED_NAME;
      case STRING -> SqlBaseParser.STRING;
      case NUMBER -> SqlBaseParser.NUMBER;
      case PARAMETER -> SqlBaseParser.PARAMETER;
      case COMMENT, END -> Token.EOF;
    };
  }

  /** The type of a keyword or a symbol that the grammar quotes, or of a token that it names. */
  static int typeOf(String name) {
    return requireNonNull(TYPES.getOrDefault(name, SYMBOLIC_TYPES.get(name)), name);
  }

  /** Whether a token of this type can be the last of an operand. */
  static boolean endsOperand(int type) {
    return type == SqlBaseParser.NUMBER
        || type == SqlBaseParser.STRING
        || type == SqlBaseParser.PARAMETER
        || type == SqlBaseParser.OUTER_MARK
        || starts(SqlBaseParser.RULE_alias, type)
        || Stream.of(")", "]", "?", "END", "NULL", "TRUE", "FALSE")
            .anyMatch(name -> typeOf(name) == type);
  }

  private static boolean starts(int rule, int type) {
    ATN grammar = SqlBaseParser._ATN;
    return grammar.nextTokens(grammar.ruleToStartState[rule]).contains(type);
  }

  /** Whether a word must be quoted to be the name of a column or a table. */
  static boolean isReserved(String word) {
    Integer type = TYPES.get(Ascii.toUpperCase(word));
    return type != null && starts(SqlBaseParser.RULE_reserved, type);
  }
}
