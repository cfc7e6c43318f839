package dev.duroc.sqlparser;

import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Collation;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import java.util.List;
import java.util.Optional;

/** What a dialect implies about the columns of a table, and what Duroc refuses in them. */
final class DialectColumns {
  private DialectColumns() {}

  /** The numbering of SQLite's {@code INTEGER PRIMARY KEY}, which is the id of its row. */
  static Optional<Element> rowId(List<Element> elements) {
    for (TableSyntax.Key key : Iterables.filter(elements, TableSyntax.Key.class)) {
      for (TableSyntax.Column column : Iterables.filter(elements, TableSyntax.Column.class)) {
        if (key.primary()
            && key.columns().size() == 1
            && key.columns().get(0).unquoted().equalsIgnoreCase(column.name().unquoted())
            && column.type().span().dialect().has(Feature.TYPE_AFFINITY)
            && column.type().span().text().equalsIgnoreCase("INTEGER")) {
          return Optional.of(new TableSyntax.Identity(column.name(), null, null, key.clause()));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Refuses a column or a table that is to compare text otherwise than its dialect does. A dump is
   * let through, since no one can be asked to edit it.
   */
  static void requireDefaultCollation(Span statement) {
    Dialect dialect = statement.dialect();
    if (!dialect.has(Feature.COLLATIONS)
        || !Dialect.POSTGRESQL.orHeadingOf(statement.source().text()).isDefault()) {
      return;
    }
    for (SqlTokenStream tokens = new SqlTokenStream(statement); !tokens.atEnd(); ) {
      if (tokens.accept("CHECK")) {
        tokens.skip();
      } else if (tokens.next().is("COLLATE")) {
        tokens.accept("=");
        SqlToken name = tokens.peek();
        boolean usual =
            dialect.collation() == Collation.BINARY
                ? name.is("BINARY")
                : name.unquoted().matches("(?i).*_ci(_.*)?");
        if (!usual) {
          throw Diagnostic.unsupported("a column with a collation of its own")
              .at(name.span())
              .fix("write `COLLATE " + name.text() + "` in the queries, after the column")
              .toException();
        }
      }
    }
  }

  /** Refuses MySQL's FIRST and AFTER. */
  static void requireNoPosition(List<Element> elements) {
    for (TableSyntax.Column column : Iterables.filter(elements, TableSyntax.Column.class)) {
      for (SqlToken word : column.otherTokens()) {
        if (word.is("FIRST", "AFTER")) {
          throw Diagnostic.unsupported("choosing a column's place")
              .at(word.span())
              .fix("leave the clause out; a new column comes last")
              .toException();
        }
      }
    }
  }
}
