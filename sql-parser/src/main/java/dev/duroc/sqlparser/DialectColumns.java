package dev.duroc.sqlparser;

import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.dialect.Collation;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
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

  /** Refuses the collations that Duroc does not have. */
  static void requireKnownCollations(TableSyntax table) {
    for (TableSyntax.Text name : table.collations()) {
      if (Collation.ofColumn(name.value(), name.span().dialect()).isEmpty()) {
        throw SqlSyntaxErrors.unknownCollation(name.value(), name.span());
      }
    }
  }

  /** Refuses a COLLATE in ALTER TABLE, unless it names the dialect's own collation. */
  static void requireDefaultCollation(List<Element> elements) {
    for (TableSyntax.Column column : Iterables.filter(elements, TableSyntax.Column.class)) {
      TableSyntax.Text name = column.collation();
      if (name != null
          && !Collation.ofColumn(name.value(), name.span().dialect())
              .equals(Optional.of(name.span().dialect().collation()))) {
        throw Diagnostic.unsupported("giving a column a collation in ALTER TABLE")
            .at(name.span())
            .fix("declare it in CREATE TABLE, or write `COLLATE` in the queries")
            .toException();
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
