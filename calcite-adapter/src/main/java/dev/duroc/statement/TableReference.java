package dev.duroc.statement;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TextEdit;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A place where a query names a table or a view.
 *
 * @param alias what follows the name, if anything does: an alias, and then names for the first
 *     columns
 * @param select the SELECT in whose FROM it stands
 */
public record TableReference(
    TableName name, List<SqlIdentifier> alias, SqlSelect select, ParsedSql query) {
  /** Finds the references in a query. Those to its own WITH queries are none. */
  public static List<TableReference> in(ParsedSql query) {
    Map<SqlParserPos, TableName> names = new HashMap<>();
    query.tables().stream()
        .filter(name -> !name.isPath())
        .forEach(name -> names.put(ParsedSql.positionOf(name.span()), name));
    List<TableReference> found = new ArrayList<>();
    new Finder(query, names, found).visit(query.newTree(), Set.of());
    return found;
  }

  /** The edit that makes this mean a table that has another name now, under its old one. */
  public TextEdit renamedTo(SqlToken table) {
    return new TextEdit(
        name.last().span(),
        TextEdit.spelling(table, name.span())
            + (alias.isEmpty() ? " AS " + name.last().text() : ""));
  }

  /**
   * The edit that keeps the query's names for a table's first columns, once those are called
   * something else. It is not needed if the query already gives them names of its own.
   */
  public Optional<TextEdit> keeping(List<Table.Column> columns) {
    return naming(Lists.transform(columns, column -> column.span().text()));
  }

  /**
   * The edit that keeps a table's new columns from changing what the query means. One that a name
   * in the query or a natural join might refer to is called {@code table.column} there.
   */
  public Optional<TextEdit> hiding(List<Table.Column> columns, int firstNew) {
    List<String> names = new ArrayList<>();
    int needed = 0;
    for (Table.Column column : columns) {
      boolean hidden = column.position() >= firstNew && mayMean(query.newTree(), column.name());
      names.add(
          TextEdit.spelling(
              hidden ? name.unquoted() + "." + column.name() : column.name(), name.span()));
      needed = hidden ? names.size() : needed;
    }
    return naming(names.subList(0, needed));
  }

  private static boolean mayMean(@Nullable SqlNode node, String column) {
    return (node instanceof SqlJoin join && join.isNatural())
        || (node instanceof SqlIdentifier id && Util.last(id.names).equalsIgnoreCase(column))
        || childrenOf(node).stream().anyMatch(child -> mayMean(child, column));
  }

  private Optional<TextEdit> naming(List<String> columns) {
    int named = Math.max(0, alias.size() - 1);
    if (named >= columns.size()) {
      return Optional.empty();
    }
    String rest = String.join(", ", Util.skip(columns, named));
    return Optional.of(
        alias.isEmpty()
            ? TextEdit.insertAfter(name.span(), " AS " + name.last().text() + " (" + rest + ")")
            : TextEdit.insertAfter(
                query.span(Util.last(alias)), named == 0 ? " (" + rest + ")" : ", " + rest));
  }

  /**
   * The edit that drops the name that the query gives to the column at a position, if it gives one.
   */
  public Optional<TextEdit> without(int position) {
    if (position + 1 >= alias.size()) {
      return Optional.empty();
    }
    List<String> kept =
        new ArrayList<>(Lists.transform(Util.skip(alias), column -> query.span(column).text()));
    kept.remove(position);
    Span last = query.span(Util.last(alias));
    Span list =
        last.source()
            .span(
                query.span(alias.get(0)).end(), last.source().text().indexOf(')', last.end()) + 1);
    return Optional.of(
        new TextEdit(list, kept.isEmpty() ? "" : " (" + String.join(", ", kept) + ")"));
  }

  /**
   * Whether the SELECT itself reads a column through this reference. A subquery that reads it with
   * no qualifier is not found.
   */
  public boolean reads(Table.Column column) {
    String table = alias.isEmpty() ? name.unquoted() : alias.get(0).getSimple();
    String called =
        column.position() + 1 < alias.size()
            ? alias.get(column.position() + 1).getSimple()
            : column.name();
    return select.getSelectList().stream()
            .anyMatch(
                item -> item instanceof SqlIdentifier all && all.isStar() && all.names.size() == 1)
        || select.getOperandList().stream()
            .anyMatch(clause -> reads(clause, table, called, /* direct= */ true));
  }

  private boolean reads(@Nullable SqlNode node, String table, String column, boolean direct) {
    if (node instanceof SqlIdentifier id) {
      int size = id.names.size();
      return size == 1
          ? direct
              && id.names.get(0).equalsIgnoreCase(column)
              && !query.span(id).equals(name.span())
          : id.names.get(size - 2).equalsIgnoreCase(table)
              && (id.isStar() || Util.last(id.names).equalsIgnoreCase(column));
    }
    List<? extends @Nullable SqlNode> parts =
        node != null && node.getKind() == SqlKind.AS
            ? List.of(SqlUtil.stripAs(node))
            : childrenOf(node);
    return parts.stream()
        .anyMatch(part -> reads(part, table, column, direct && !(node instanceof SqlSelect)));
  }

  private static List<? extends @Nullable SqlNode> childrenOf(@Nullable SqlNode node) {
    return node instanceof SqlCall call
        ? call.getOperandList()
        : node instanceof SqlNodeList list ? list : List.of();
  }

  private record Finder(
      ParsedSql query, Map<SqlParserPos, TableName> names, List<TableReference> found) {
    void visit(@Nullable SqlNode node, Set<String> withNames) {
      if (node instanceof SqlWith with) {
        Set<String> visible = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        visible.addAll(withNames);
        for (SqlWithItem item : Iterables.filter(with.withList, SqlWithItem.class)) {
          if (item.recursive.booleanValue()) {
            visible.add(item.name.getSimple());
          }
          visit(item.query, visible);
          visible.add(item.name.getSimple());
        }
        visit(with.body, visible);
        return;
      } else if (node instanceof SqlSelect select) {
        from(select.getFrom(), select, withNames);
      }
      childrenOf(node).forEach(child -> visit(child, withNames));
    }

    private void from(@Nullable SqlNode item, SqlSelect select, Set<String> withNames) {
      if (item instanceof SqlJoin join) {
        from(join.getLeft(), select, withNames);
        from(join.getRight(), select, withNames);
      } else if (item != null
          && SqlUtil.stripAs(item) instanceof SqlIdentifier id
          && !(id.isSimple() && withNames.contains(id.getSimple()))) {
        List<SqlIdentifier> alias =
            childrenOf(item).stream().skip(1).map(SqlIdentifier.class::cast).toList();
        Optional.ofNullable(names.get(id.getParserPosition()))
            .ifPresent(name -> found.add(new TableReference(name, alias, select, query)));
      }
    }
  }
}
