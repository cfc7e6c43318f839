package dev.duroc.sql;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Replaces each call of CURRENT_SCHEMA with its value, which only the namespace knows. */
final class CurrentSchemaBinder extends SqlShuttle {
  private static final String FUNCTION = "CURRENT_SCHEMA";
  private final ParsedSql parsed;
  private final Namespace namespace;

  private CurrentSchemaBinder(ParsedSql parsed, Namespace namespace) {
    this.parsed = parsed;
    this.namespace = namespace;
  }

  static SqlNode bind(ParsedSql parsed, Namespace namespace) {
    SqlNode tree = parsed.newTree();
    return Ascii.toUpperCase(parsed.span().text()).contains(FUNCTION)
        ? requireNonNull(tree.accept(new CurrentSchemaBinder(parsed, namespace)))
        : tree;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.operandCount() > 0 || !call.getOperator().getName().equalsIgnoreCase(FUNCTION)) {
      return super.visit(call);
    }
    return new ParameterValue(
            namespace.currentSchema().map(SchemaProvider::name).orElse(null), "text")
        .toNode(parsed.span(call));
  }
}
