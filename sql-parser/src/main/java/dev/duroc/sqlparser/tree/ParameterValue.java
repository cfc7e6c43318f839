package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The value that a client binds to a {@code ?} or {@code $n}.
 *
 * @param text the value as its type prints it, or null for NULL
 * @param type the name of its type, followed by {@code []} for an array; or null if the statement
 *     is to infer the type
 */
public record ParameterValue(@Nullable String text, @Nullable String type) {
  private static final String ARRAY_SUFFIX = "[]";

  public static ParameterValue untyped(@Nullable String text) {
    return new ParameterValue(text, null);
  }

  /**
   * The constant that takes the place of the parameter at a span. Without a type it is a quoted
   * literal, whose type is inferred by the same rules.
   */
  public SqlNode toNode(Span span) {
    SqlParserPos at = ParsedSql.positionOf(span);
    SqlNode literal =
        text == null ? SqlLiteral.createNull(at) : SqlLiteral.createCharString(text, at);
    if (type == null) {
      return literal;
    }
    boolean array = type.endsWith(ARRAY_SUFFIX);
    String name = array ? type.substring(0, type.length() - ARRAY_SUFFIX.length()) : type;
    return new TypeSyntax(span, name, List.of(), array ? 1 : 0).cast(literal, at);
  }
}
