package dev.duroc.catalog;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.TableName;
import java.util.List;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * The name of a table or a view, wherever it was written.
 *
 * @param schema null if the name has no qualifier
 */
public record RelationName(@Nullable String schema, String name, Span schemaSpan, Span span) {
  public static RelationName of(TableName written) {
    List<SqlToken> qualifiers = written.qualifiers();
    if (qualifiers.isEmpty()) {
      return of(null, written.unquoted(), written.last().span());
    }
    return new RelationName(
        QualifiedNames.schemaOf(Lists.transform(qualifiers, SqlToken::unquoted)).orElse(null),
        written.unquoted(),
        qualifiers.get(0).span().to(Util.last(qualifiers).span()),
        written.last().span());
  }

  /** Reads a name that is given as a string, as HCatLoader's is. */
  public static RelationName parse(String text, Span span) {
    List<String> parts = QualifiedNames.split(text);
    return new RelationName(
        QualifiedNames.schemaOf(Util.skipLast(parts)).orElse(null), Util.last(parts), span, span);
  }

  public static RelationName of(@Nullable String schema, String name, Span span) {
    return new RelationName(schema, name, span, span);
  }

  @Override
  public String toString() {
    return schema == null ? name : schema + "." + name;
  }
}
