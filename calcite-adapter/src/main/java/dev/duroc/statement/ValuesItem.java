package dev.duroc.statement;

import com.google.common.collect.ObjectArrays;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.sqltype.TypeNames;
import java.math.BigDecimal;
import java.util.Locale;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One value in a VALUES row or an assignment. Simple values have their own types, so that no query
 * is needed to evaluate them.
 */
public sealed interface ValuesItem {
  Span span();

  /** A string, a number, a boolean or NULL, in the representation of {@code type}. */
  record Literal(Span span, @Nullable Object value, SqlTypeName type) implements ValuesItem {}

  /** {@code ?} */
  record Parameter(Span span) implements ValuesItem {}

  /** DEFAULT. */
  record Default(Span span) implements ValuesItem {}

  /** Any other expression. */
  record Computed(Span span) implements ValuesItem {}

  /** Parses a value where no column is in scope, so MySQL's {@code "text"} can only be a string. */
  static ValuesItem parse(SqlTokenStream tokens) {
    SqlToken first = tokens.peek();
    ValuesItem item = parse(tokens, new String[0]);
    return item.span().equals(first.span()) && first.text().startsWith("\"")
        ? new Literal(first.span(), first.unquoted(), SqlTypeName.VARCHAR)
        : item;
  }

  /** Parses a value that ends at a comma, or at one of these words. */
  static ValuesItem parse(SqlTokenStream tokens, String[] ends) {
    SqlToken first = tokens.peek();
    SqlToken second = tokens.peek(1);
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
        SqlTypeName type = TypeNames.find(first.text()).orElseThrow().typeName();
        Object value = SqlValueParser.read(text, type);
        return value == null ? new Computed(span) : new Literal(span, value, type);
      }
    }
    return new Computed(span);
  }

  private static ValuesItem of(SqlToken token) {
    Span span = token.span();
    if (token.type() == SqlToken.Type.STRING) {
      return new Literal(span, token.unquoted(), SqlTypeName.VARCHAR);
    } else if (token.type() == SqlToken.Type.NUMBER) {
      Object number = SqlValueParser.read(token.text(), SqlTypeName.DECIMAL);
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
