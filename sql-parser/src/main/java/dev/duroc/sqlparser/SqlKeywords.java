package dev.duroc.sqlparser;

import com.google.common.base.Ascii;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import java.util.HashMap;
import java.util.Map;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;

/** Maps words and symbols to the grammar's token types. */
final class SqlKeywords {
  private static final Map<String, Integer> TYPES = new HashMap<>();

  static {
    for (int type = 1; type <= SqlBaseParser.VOCABULARY.getMaxTokenType(); type++) {
      String literal = SqlBaseParser.VOCABULARY.getLiteralName(type);
      if (literal != null) {
        TYPES.put(literal.substring(1, literal.length() - 1), type);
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

  /** Whether a word must be quoted to be the name of a column or a table. */
  static boolean isReserved(String word) {
    Integer type = TYPES.get(Ascii.toUpperCase(word));
    ATN grammar = SqlBaseParser._ATN;
    return type != null
        && grammar.nextTokens(grammar.ruleToStartState[SqlBaseParser.RULE_reserved]).contains(type);
  }
}
