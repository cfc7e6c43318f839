package dev.duroc.sqlparser;

import dev.duroc.diagnostic.Cancellation;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.grammar.SqlBaseParser;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.StatementIndex;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.ValuesItem;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A fast path for the statement that fills a dump: {@code INSERT INTO table [(column, ...)] VALUES
 * (literal, ...), ...}. It gives what the grammar would, without a parse tree, and leaves any other
 * text to the grammar, mistakes included.
 */
final class LiteralInsertParser {
  private final Span text;
  private final SqlTokenStream tokens;

  private LiteralInsertParser(Span text) {
    this.text = text;
    this.tokens = new SqlTokenStream(text);
  }

  static Optional<ParsedStatement> parse(Span text) {
    return text.source().text().regionMatches(true, text.start(), "INSERT", 0, "INSERT".length())
        ? Optional.ofNullable(new LiteralInsertParser(text).insert())
        : Optional.empty();
  }

  /** The value of a token that is a constant by itself, or null for any other token. */
  static ValuesItem.@Nullable Literal literal(SqlToken token, Span span, boolean negated) {
    if (token.type() == SqlToken.Type.NUMBER) {
      String digits = token.text();
      if (StringUtils.containsAny(digits, 'e', 'E')) {
        return null;
      }
      BigDecimal value = new BigDecimal(digits);
      return new ValuesItem.Literal(span, negated ? value.negate() : value, SqlTypeName.DECIMAL);
    } else if (negated) {
      return null;
    } else if (token.type() == SqlToken.Type.STRING) {
      String value = token.unquoted();
      boolean isNull = value.isEmpty() && span.dialect().has(Feature.EMPTY_STRING_IS_NULL);
      return new ValuesItem.Literal(span, isNull ? null : value, SqlTypeName.VARCHAR);
    } else if (token.is("NULL")) {
      return new ValuesItem.Literal(span, null, SqlTypeName.NULL);
    }
    return token.is("TRUE", "FALSE")
        ? new ValuesItem.Literal(span, token.is("TRUE"), SqlTypeName.BOOLEAN)
        : null;
  }

  private @Nullable ParsedStatement insert() {
    if (!tokens.accept("INSERT", "INTO")) {
      return null;
    }
    List<SqlToken> name = separatedBy(".", this::namePart);
    List<SqlToken> columns = tokens.peek().is("(") ? parenthesized(this::column) : List.of();
    List<List<ValuesItem>> rows = tokens.accept("VALUES") ? separatedBy(",", this::row) : null;
    tokens.accept(";");
    if (name == null || columns == null || rows == null || !tokens.atEnd()) {
      return null;
    }
    TableName table = new TableName(name);
    StatementIndex index = new StatementIndex();
    index.addTable(table);
    SqlStatement.DmlClauses clauses = new SqlStatement.DmlClauses(table.last());
    return new ParsedStatement(
        text,
        new SqlStatement.InsertValues(table, /* overwrite= */ false, columns, rows, null, clauses),
        index);
  }

  private @Nullable SqlToken namePart() {
    SqlToken token = tokens.next();
    boolean plain =
        token.type() == SqlToken.Type.QUOTED_NAME
            || SqlKeywords.typeOf(token) == SqlBaseParser.WORD;
    return plain && !(tokens.peek().is(".") && text.dialect().isDefaultSchema(token.unquoted()))
        ? token
        : null;
  }

  private @Nullable SqlToken column() {
    SqlToken token = tokens.next();
    return token.isName() ? token : null;
  }

  private @Nullable List<ValuesItem> row() {
    Cancellation.check();
    return parenthesized(this::value);
  }

  private @Nullable ValuesItem value() {
    SqlToken first = tokens.next();
    SqlToken last = first.is("-") ? tokens.next() : first;
    return first.is("-")
        ? literal(last, first.span().to(last.span()), true)
        : literal(first, first.span(), false);
  }

  private <T> @Nullable List<T> parenthesized(Supplier<@Nullable T> item) {
    List<T> items = tokens.accept("(") ? separatedBy(",", item) : null;
    return tokens.accept(")") ? items : null;
  }

  private <T> @Nullable List<T> separatedBy(String separator, Supplier<@Nullable T> item) {
    List<T> items = new ArrayList<>();
    do {
      T next = item.get();
      if (next == null) {
        return null;
      }
      items.add(next);
    } while (tokens.accept(separator));
    return items;
  }
}
