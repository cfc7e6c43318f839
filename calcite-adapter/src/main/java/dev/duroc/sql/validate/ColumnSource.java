package dev.duroc.sql.validate;

import dev.duroc.catalog.ColumnType;
import dev.duroc.sql.dialect.ColumnOrigins;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;
import org.apache.calcite.util.Util;

/** The table or subquery that a column's name refers to, and the column's position in it. */
record ColumnSource(SqlValidatorNamespace relation, int position) {
  static Optional<ColumnSource> of(SqlIdentifier column, SqlValidatorScope scope) {
    SqlQualified name = scope.fullyQualify(column);
    return Optional.ofNullable(name.namespace)
        .map(
            relation ->
                new ColumnSource(
                    relation.resolve(),
                    relation
                        .getRowType()
                        .getFieldNames()
                        .indexOf(Util.last(name.identifier.names))))
        .filter(source -> source.position() >= 0);
  }

  Optional<SqlSelect> select() {
    SqlNode query =
        relation.getNode() instanceof SqlWithItem item ? item.query : relation.getNode();
    return query instanceof SqlSelect select && position < select.getSelectList().size()
        ? Optional.of(select)
        : Optional.empty();
  }

  SqlNode itemOf(SqlSelect select) {
    return SqlUtil.stripAs(select.getSelectList().get(position));
  }

  /** Whether this is a table's column, and has a type that was not inferred from a file. */
  boolean isDeclared() {
    SqlValidatorTable table = relation.getTable();
    RelNode plan = table == null ? null : table.unwrap(RelNode.class);
    return plan != null
        && new ColumnOrigins().of(plan).get(position).filter(ColumnType::inferred).isEmpty();
  }
}
