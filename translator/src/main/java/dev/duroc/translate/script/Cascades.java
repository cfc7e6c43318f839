package dev.duroc.translate.script;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.graph.SuccessorsFunction;
import com.google.common.graph.Traverser;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.ReferentialAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds what foreign keys do to other tables when a table's rows are deleted or get new keys. */
record Cascades(TableDefinition parent, List<TableDefinition> tables) {
  /** The statements that carry out ON DELETE. */
  List<CommentedStatement> afterDelete(Dialect dialect) {
    List<CommentedStatement> statements = new ArrayList<>();
    for (TableDefinition child : tables) {
      for (TableSyntax.ForeignKey key : keysOf(child, parent)) {
        if (changesRows(key.onDelete())) {
          Span text = Span.of(statement(child, key, dialect), dialect);
          statements.addAll(
              CommentedStatement.of(
                  List.of(new SqlFileSplitter.Piece(SqlFileSplitter.Kind.SQL, text))));
        }
      }
    }
    return statements;
  }

  /** The tables that ON DELETE reaches. If this one is among them, it would need a loop. */
  List<TableDefinition> reachedByDelete() {
    SuccessorsFunction<TableDefinition> children =
        table -> new Cascades(table, tables).children(key -> changesRows(key.onDelete()));
    return ImmutableList.copyOf(
        Traverser.forGraph(children).breadthFirst(children.successors(parent)));
  }

  /** The tables that ON UPDATE changes. */
  List<TableDefinition> changedBy(SqlStatement.Update update) {
    return children(
        key ->
            changesRows(key.onUpdate())
                && update.assignments().stream()
                    .anyMatch(
                        each ->
                            referenced(key).stream()
                                .anyMatch(each.column().unquoted()::equalsIgnoreCase)));
  }

  private List<TableDefinition> children(Predicate<TableSyntax.ForeignKey> acts) {
    return tables.stream().filter(child -> keysOf(child, parent).stream().anyMatch(acts)).toList();
  }

  static List<TableSyntax.ForeignKey> keysOf(TableDefinition child, TableDefinition parent) {
    return child.constraints(TableSyntax.ForeignKey.class).stream()
        .map(NamedConstraint::syntax)
        .filter(key -> key.table().unquoted().equalsIgnoreCase(parent.name()))
        .toList();
  }

  private List<String> referenced(TableSyntax.ForeignKey key) {
    return key.referenced().isEmpty()
        ? parent.keys().primary()
        : Lists.transform(key.referenced(), SqlToken::unquoted);
  }

  private String statement(TableDefinition child, TableSyntax.ForeignKey key, Dialect dialect) {
    Function<String, String> quoted =
        name ->
            dialect.has(Feature.DOUBLE_QUOTED_STRINGS)
                ? "`" + name.replace("`", "``") + "`"
                : Quoting.identifier(name);
    String table = quoted.apply(child.name());
    String owner = quoted.apply(parent.name());
    List<String> columns = key.columns().stream().map(SqlToken::unquoted).map(quoted).toList();
    String matches =
        Streams.zip(
                referenced(key).stream().map(quoted),
                columns.stream(),
                (theirs, ours) -> owner + "." + theirs + " = " + table + "." + ours)
            .collect(joining(" AND "));
    String value = key.onDelete() == ReferentialAction.SET_NULL ? " = NULL" : " = DEFAULT";
    return "%s WHERE %s IS NOT NULL\nAND NOT EXISTS (SELECT * FROM %s WHERE %s)"
        .formatted(
            key.onDelete() == ReferentialAction.CASCADE
                ? "DELETE FROM " + table
                : "UPDATE " + table + " SET " + String.join(value + ", ", columns) + value,
            String.join(" IS NOT NULL AND ", columns),
            owner,
            matches);
  }

  private static boolean changesRows(ReferentialAction action) {
    return action != ReferentialAction.NO_ACTION && action != ReferentialAction.RESTRICT;
  }
}
