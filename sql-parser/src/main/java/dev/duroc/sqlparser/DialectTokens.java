package dev.duroc.sqlparser;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import org.antlr.v4.runtime.Token;

/**
 * Gives tokens the types that they have in a dialect. One grammar serves all dialects, because the
 * rules that only some have start with a token that the others never produce.
 */
final class DialectTokens {
  /** The words that a string may follow without being an alias. */
  private static final String[] TAKE_STRING = {
    "DATE",
    "TIME",
    "TIMESTAMP",
    "INTERVAL",
    "ESCAPE",
    "SEPARATOR",
    "BY",
    "DEFAULT",
    "COMMENT",
    "LEADING",
    "TRAILING",
    "BOTH",
    "ZONE",
    "PIG",
    "TABLES",
    "VIEWS",
    "X",
    "B"
  };

  private final Dialect dialect;
  private final SqlTokenStream tokens;
  private int previous = Token.EOF;

  /** The stream's last token is always the one whose type is asked for. */
  DialectTokens(Dialect dialect, SqlTokenStream tokens) {
    this.dialect = dialect;
    this.tokens = tokens;
  }

  /** Consumes the dot after a name such as {@code dbo}, and says whether it did. */
  boolean skipsQualifier(SqlToken token) {
    return !dialect.isDefault()
        && token.isName()
        && dialect.isDefaultSchema(token.unquoted())
        && tokens.accept(".");
  }

  /**
   * Whether a token is the end of {@code ARRAY<ARRAY<INT>>}. As an operator it would need an
   * operand.
   */
  boolean closesTwoTypes(SqlToken token) {
    return token.type() == SqlToken.Type.SYMBOL
        && token.is(">>")
        && (tokens.peek().is(">", ">>", ",", ")", "NOT")
            || (tokens.peek().is("COMMENT") && tokens.peek(1).type() == SqlToken.Type.STRING));
  }

  int typeOf(SqlToken token) {
    int usual = SqlKeywords.typeOf(token);
    previous = dialect.isDefault() ? usual : inDialect(token, usual);
    return previous;
  }

  private int inDialect(SqlToken token, int usual) {
    if (token.type() == SqlToken.Type.STRING) {
      return isAlias() ? SqlBaseParser.QUOTED_NAME : usual;
    } else if ((token.type() != SqlToken.Type.WORD && token.type() != SqlToken.Type.SYMBOL)
        || tokens.peek(-2).is(".")) {
      return usual;
    }
    String spelling = Ascii.toUpperCase(CharMatcher.whitespace().removeFrom(token.text()));
    String own =
        SqlKeywords.endsOperand(previous) || (spelling.equals("GLOB") && tokens.peek(-2).is("NOT"))
            ? dialect.operator(spelling)
            : null;
    String name = own == null ? dialect.keyword(spelling) : own;
    int type = name == null || !fits(name) ? usual : SqlKeywords.typeOf(name);
    boolean loose =
        type == SqlKeywords.typeOf("JOIN")
            && dialect.has(Feature.OPTIONAL_JOIN_CONDITIONS)
            && !tokens.peek(-2).is("LEFT", "RIGHT", "FULL", "OUTER", "SEMI", "ANTI", "NATURAL")
            && !tokens.peek(-3).is("NATURAL");
    return loose ? SqlBaseParser.LOOSE_JOIN : type;
  }

  /** Whether the neighbours suit a dialect's keyword, which is otherwise a name. */
  private boolean fits(String keyword) {
    SqlToken before = tokens.peek(-2);
    SqlToken next = tokens.peek();
    return switch (keyword) {
      case "TOP" ->
          before.is("SELECT", "DISTINCT", "ALL")
              && (next.is("(") || next.type() == SqlToken.Type.NUMBER);
      case "DISTINCT" -> before.is("SELECT");
      case "ADD_LIST" -> !next.is("COLUMN", "(", "IF") && !before.is(",");
      case "APPLY" -> before.is("CROSS", "OUTER");
      case "SEMI" -> next.is("JOIN");
      case "SORT", "DISTRIBUTE" -> next.is("BY");
      case "VALUES" -> next.is("(") && SqlKeywords.endsOperand(previous);
      case "CONVERT", "CONVERT_TO" -> next.is("(");
      case "PREFIX" ->
          !before.is("AS", "COLLATE") && !next.is(")", ",") && !SqlKeywords.endsOperand(previous);
      case "IS_SAME" ->
          !(next.is("NOT") ? tokens.peek(1) : next).is("NULL", "TRUE", "FALSE", "DISTINCT");
      case "/", "%", "XOR" -> !next.is(",", "FROM");
      default -> true;
    };
  }

  private boolean isAlias() {
    return dialect.has(Feature.STRING_ALIASES)
        && SqlKeywords.endsOperand(previous)
        && !tokens.peek(-2).is(TAKE_STRING)
        && !(tokens.peek(-3).is("TOP") && tokens.peek(-2).type() == SqlToken.Type.NUMBER)
        && (tokens.atEnd() || tokens.peek().is(",", "FROM", ")", ";", "UNION", "INTO"));
  }
}
