package dev.duroc.catalog;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.KeyPart;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;

/** Finds where a table's constraints name one of its columns. */
public final class ColumnReferences {
  private ColumnReferences() {}

  /** The places in a constraint that name a column of its own table. */
  public static List<Span> in(
      TableSyntax.Constraint constraint, TableDefinition table, Table.Column column) {
    List<Span> found = new ArrayList<>();
    forEach(
        constraint,
        (name, span) -> {
          if (table.column(name).filter(column::equals).isPresent()) {
            found.add(span);
          }
        });
    return found;
  }

  /** The columns of its own table that a constraint reads, in order of their first mention. */
  public static List<Table.Column> columnsOf(
      TableSyntax.Constraint constraint, TableDefinition table) {
    Set<Table.Column> found = new LinkedHashSet<>();
    forEach(constraint, (name, span) -> table.column(name).ifPresent(found::add));
    return List.copyOf(found);
  }

  /** The places where a constraint writes its table's name before a column's. */
  public static List<Span> qualifiersIn(TableSyntax.Constraint constraint) {
    List<Span> found = new ArrayList<>();
    for (Span text : expressionsOf(constraint)) {
      forEachIdentifier(
          text,
          (name, parsed) -> {
            if (name.names.size() == 2) {
              found.add(parsed.span(name.getComponentParserPosition(0)));
            }
          });
    }
    return found;
  }

  private static void forEach(TableSyntax.Constraint constraint, BiConsumer<String, Span> action) {
    List<SqlToken> columns =
        constraint instanceof TableSyntax.ForeignKey foreign
            ? foreign.columns()
            : constraint instanceof TableSyntax.Key key ? key.columns() : List.of();
    columns.forEach(column -> action.accept(column.unquoted(), column.span()));
    for (Span text : expressionsOf(constraint)) {
      forEachIdentifier(
          text,
          (name, parsed) ->
              action.accept(
                  Util.last(name.names),
                  parsed.span(name.getComponentParserPosition(name.names.size() - 1))));
    }
  }

  private static List<Span> expressionsOf(TableSyntax.Constraint constraint) {
    if (constraint instanceof TableSyntax.Key key) {
      return Stream.concat(
              key.parts().stream().filter(part -> part.column() == null).map(KeyPart::text),
              Stream.ofNullable(key.predicate()))
          .toList();
    }
    return constraint instanceof TableSyntax.Check check ? List.of(check.condition()) : List.of();
  }

  private static void forEachIdentifier(
      Span expression, BiConsumer<SqlIdentifier, ParsedSql> action) {
    ParsedSql parsed = SqlParser.expression(expression);
    parsed
        .newTree()
        .accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier name) {
                action.accept(name, parsed);
                return name;
              }
            });
  }
}
