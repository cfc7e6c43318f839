package dev.duroc.sqlparser.tree;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;

/**
 * A table as a statement names it: by a name with any qualifiers, or by a path in single quotes.
 */
public record TableName(List<SqlToken> parts) {
  public SqlToken last() {
    return parts.get(parts.size() - 1);
  }

  /** The name without its qualifiers and its quotes. */
  public String unquoted() {
    return last().unquoted();
  }

  public List<SqlToken> qualifiers() {
    return parts.subList(0, parts.size() - 1);
  }

  public Span span() {
    return parts.get(0).span().to(last().span());
  }

  public boolean isPath() {
    return last().type() == SqlToken.Type.STRING;
  }

  /** The default alias of a path: its last part, without extensions. */
  public String stem() {
    return last().unquoted().replaceAll("/+$", "").replaceAll(".*/|(?<=.)\\..*", "");
  }
}
