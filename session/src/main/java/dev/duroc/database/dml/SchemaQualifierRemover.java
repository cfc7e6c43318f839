package dev.duroc.database.dml;

import dev.duroc.catalog.RelationName;
import dev.duroc.sqlparser.tree.TableName;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Turns {@code schema.table.column} into {@code table.column} where it means the table that a
 * statement changes, since the statement's queries know those rows by an alias alone.
 */
record SchemaQualifierRemover(DmlScope scope, TableName table) {

  /** Changes a tree in place. */
  void apply(@Nullable SqlNode node) {
    if (node instanceof SqlIdentifier column
        && column.names.size() == 3
        && isTable(column.names.get(0), column.names.get(1))) {
      column.setNames(
          Util.skip(column.names),
          List.of(column.getComponentParserPosition(1), column.getComponentParserPosition(2)));
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::apply);
    } else if (node instanceof SqlCall call
        && !(call instanceof SqlSelect select && hidesTable(select.getFrom()))) {
      call.getOperandList().forEach(this::apply);
    }
  }

  private boolean isTable(String schema, String name) {
    return name.equalsIgnoreCase(scope.alias())
        && name.equalsIgnoreCase(table.unquoted())
        && scope
            .context()
            .stores()
            .catalog()
            .schema(schema)
            .filter(
                found -> scope.context().find(RelationName.of(table)).equals(Optional.of(found)))
            .isPresent();
  }

  /** Whether a FROM has another relation of the table's name. */
  private boolean hidesTable(@Nullable SqlNode from) {
    return from instanceof SqlJoin join
        ? hidesTable(join.getLeft()) || hidesTable(join.getRight())
        : from != null
            && scope.alias().equalsIgnoreCase(SqlValidatorUtil.alias(from))
            && !from.equalsDeep(scope.target(), Litmus.IGNORE);
  }
}
