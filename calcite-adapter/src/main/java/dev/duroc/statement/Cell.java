package dev.duroc.statement;

import com.google.common.collect.ObjectArrays;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Token;
import dev.duroc.sqltext.Tokens;
import dev.duroc.sqltext.TypeNames;
import dev.duroc.sqltext.ValueReader;
import java.math.BigDecimal;
import java.util.Locale;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** One value of a row. The plain kinds are told apart, so that no query need work them out. */
public sealed interface Cell {
  Span span();

  /** A string, a number, a truth value or NULL, held as values of {@code type} are. */
  record Literal(Span span, @Nullable Object value, SqlTypeName type) implements Cell {}

  /** {@code ?} */
  record Parameter(Span span) implements Cell {}

  /** DEFAULT. */
  record Default(Span span) implements Cell {}

  /** Any other expression. */
  record Computed(Span span) implements Cell {}

  /** Takes a value where no column is in sight, so that MySQL's {@code "text"} can only be text. */
  static Cell parse(Tokens tokens) {
    Token first = tokens.peek();
    Cell cell = parse(tokens, new String[0]);
    return cell.span().equals(first.span()) && first.text().startsWith("\"")
        ? new Literal(first.span(), first.unquoted(), SqlTypeName.VARCHAR)
        : cell;
  }

  /** Takes a value that ends at a comma, or at one of these words. */
  static Cell parse(Tokens tokens, String[] ends) {
    Token first = tokens.peek();
    Token second = tokens.peek(1);
    Span span = tokens.upTo("a value", ObjectArrays.concat(",", ends));
    if (span.end() == first.span().end()) {
      return of(first);
    }
    if (span.end() == second.span().end() && of(second) instanceof Literal literal) {
      if (first.is("-") && literal.value() instanceof BigDecimal number) {
        return new Literal(span, number.negate(), literal.type());
      } else if (first.is("N") && literal.value() instanceof String) {
        return literal;
      } else if (first.is("DATE", "TIME", "TIMESTAMP") && literal.value() instanceof String text) {
        SqlTypeName type = TypeNames.find(first.text()).orElseThrow();
        Object value = ValueReader.read(text, type);
        return value == null ? new Computed(span) : new Literal(span, value, type);
      }
    }
    return new Computed(span);
  }

  private static Cell of(Token token) {
    Span span = token.span();
    if (token.type() == Token.Type.STRING) {
      return new Literal(span, token.unquoted(), SqlTypeName.VARCHAR);
    } else if (token.type() == Token.Type.NUMBER) {
      Object number = ValueReader.read(token.text(), SqlTypeName.DECIMAL);
      return number == null ? new Computed(span) : new Literal(span, number, SqlTypeName.DECIMAL);
    }
    return switch (token.text().toUpperCase(Locale.ROOT)) {
      case "NULL" -> new Literal(span, null, SqlTypeName.NULL);
      case "TRUE", "FALSE" -> new Literal(span, token.is("TRUE"), SqlTypeName.BOOLEAN);
      case "DEFAULT" -> new Default(span);
      case "?" -> new Parameter(span);
      default -> new Computed(span);
    };
  }
}
