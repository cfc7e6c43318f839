package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.call;
import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnDefinitionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RecordTableContext;
import dev.duroc.sqlparser.tree.Marker;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TypeSyntax;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Builds {@code JSON_TO_RECORDSET(json) AS t (a int)} and its like, as a LATERAL query that casts a
 * member of each object for each column.
 */
record RecordTableBuilder(NodeFactory nodes) {
  private static final String OBJECTS = "json objects";
  private static final String OBJECT = "json object";

  SqlNode query(RecordTableContext table) {
    SqlParserPos at = nodes.at(table.call());
    String function = token(table.call().name).unquoted().toUpperCase(Locale.ROOT);
    if (!function.matches("JSONB?_TO_RECORD(SET)?")
        || !(new CallBuilder(nodes).visit(table.call()) instanceof SqlCall written)
        || written.operandCount() != 1) {
      throw nodes.unsupported(
          "a list of column types after anything but `JSON_TO_RECORD(json)` and its like", table);
    }
    String type = function.startsWith("JSONB") ? "JSONB" : "JSON";
    SqlNode json =
        new TypeSyntax(nodes.span(table.call()), type, List.of(), 0).cast(written.operand(0), at);
    SqlNode objects =
        function.endsWith("SET") ? call(type + "_ARRAY_ELEMENTS", at, List.of(json)) : json;
    SqlNode from =
        SqlStdOperatorTable.AS.createCall(
            at,
            Marker.TABLE_FUNCTION.createCall(
                at, List.of(objects, SqlLiteral.createBoolean(false, at))),
            new SqlIdentifier(OBJECTS, at),
            new SqlIdentifier(OBJECT, at));
    List<SqlNode> columns = table.columnDefinition().stream().map(this::column).toList();
    return SqlStdOperatorTable.LATERAL.createCall(at, SqlTrees.select(columns, from, null, at));
  }

  private SqlNode column(ColumnDefinitionContext column) {
    SqlParserPos at = nodes.at(column);
    SqlToken name = token(column.label());
    String key =
        name.type() == SqlToken.Type.WORD ? name.text().toLowerCase(Locale.ROOT) : name.unquoted();
    TypeBuilder types = new TypeBuilder(nodes);
    TypeSyntax type = types.type(column.dataType());
    SqlNode text =
        call(
            "$RECORD_FIELD",
            at,
            List.of(
                new SqlIdentifier(List.of(OBJECTS, OBJECT), at),
                NodeFactory.string(key, at),
                SqlLiteral.createBoolean(type.name().matches("(?i)JSONB?"), at),
                SqlLiteral.createBoolean(type.dimensions() > 0, at)));
    return SqlStdOperatorTable.AS.createCall(
        at, types.cast(text, column.dataType(), at), nodes.identifier(name));
  }
}
