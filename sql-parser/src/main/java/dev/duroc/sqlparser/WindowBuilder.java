package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static dev.duroc.sqlparser.NodeFactory.upperCase;

import dev.duroc.dialect.Feature;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FrameBoundContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.FrameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OrderByContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SortKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.WindowContext;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds window specifications and sort keys. */
record WindowBuilder(NodeFactory nodes) {
  /** Calcite has no GROUPS frame, so it is a ROWS frame whose last sort key is {@code GROUPS()}. */
  SqlWindow window(@Nullable SqlIdentifier name, WindowContext window) {
    SqlParserPos at = nodes.at(window);
    SqlNodeList order = window.orderBy() == null ? new SqlNodeList(at) : sortKeys(window.orderBy());
    FrameContext frame = window.frame();
    if (frame != null && token(frame).is("GROUPS")) {
      order.add(NodeFactory.call("GROUPS", nodes.at(frame), List.of()));
    }
    return SqlWindow.create(
        name,
        window.base == null ? null : nodes.identifier(token(window.base)),
        new SqlNodeList(nodes.expressions(window.expressions()), at),
        order,
        SqlLiteral.createBoolean(frame != null && !token(frame).is("RANGE"), at),
        frame == null ? null : bound(frame.frameBound(0)),
        frame == null || frame.frameBound().size() == 1 ? null : bound(frame.frameBound(1)),
        null,
        switch (frame == null || frame.excluded == null ? "" : upperCase(frame.excluded)) {
          case "CURRENT" -> SqlWindow.createExcludeCurrentRow(at);
          case "GROUP" -> SqlWindow.createExcludeGroup(at);
          case "TIES" -> SqlWindow.createExcludeTies(at);
          default -> SqlWindow.createExcludeNoOthers(at);
        },
        at);
  }

  private SqlNode bound(FrameBoundContext bound) {
    SqlParserPos at = nodes.at(bound);
    if (bound.side == null) {
      return SqlWindow.createCurrentRow(at);
    }
    boolean preceding = token(bound.side).is("PRECEDING");
    if (bound.value() == null) {
      return preceding
          ? SqlWindow.createUnboundedPreceding(at)
          : SqlWindow.createUnboundedFollowing(at);
    }
    SqlNode offset = nodes.expression(bound.value());
    return preceding
        ? SqlWindow.createPreceding(offset, at)
        : SqlWindow.createFollowing(offset, at);
  }

  SqlNodeList sortKeys(OrderByContext order) {
    return new SqlNodeList(order.sortKey().stream().map(this::sortKey).toList(), nodes.at(order));
  }

  private SqlNode sortKey(SortKeyContext key) {
    SqlNode node = nodes.expression(key.expression());
    if (key.direction != null && token(key.direction).is("DESC", ">")) {
      node = SqlStdOperatorTable.DESC.createCall(nodes.at(key), node);
    }
    if (key.nulls == null && !nodes.dialect().has(Feature.NULLS_SORT_LOW)) {
      return node;
    }
    return ((key.nulls == null
                ? node.getKind() != SqlKind.DESCENDING
                : token(key.nulls).is("FIRST"))
            ? SqlStdOperatorTable.NULLS_FIRST
            : SqlStdOperatorTable.NULLS_LAST)
        .createCall(nodes.at(key), node);
  }
}
