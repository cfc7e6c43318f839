package dev.duroc.session;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.externalize.RelDotWriter;
import org.apache.calcite.rel.externalize.RelXmlWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlExplainLevel;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The results of EXPLAIN, and of DESCRIBE for all but an alias. */
final class Descriptions {
  private Descriptions() {}

  /** The plan as the engine would run it, from its last step down to its files. */
  static Text explain(RelNode optimized) {
    return Text.of("plan", RelOptUtil.toString(optimized).lines().toList());
  }

  /** The same, as a graph in Graphviz's language. */
  static Text explainAsDot(RelNode plan) {
    return written(plan, out -> new RelDotWriter(out, SqlExplainLevel.EXPPLAN_ATTRIBUTES, false));
  }

  static Text explainAsXml(RelNode plan) {
    return written(plan, out -> new RelXmlWriter(out, SqlExplainLevel.EXPPLAN_ATTRIBUTES));
  }

  private static Text written(RelNode plan, Function<PrintWriter, RelWriter> writer) {
    StringWriter text = new StringWriter();
    plan.explain(writer.apply(new PrintWriter(text)));
    return Text.of("plan", text.toString().lines().toList());
  }

  static Table describe(List<Column> columns, RelDataTypeFactory types) {
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    List<Column> heading =
        List.of(
            new Column("column", text),
            new Column("type", text),
            new Column("nullable", types.createSqlType(SqlTypeName.BOOLEAN)));
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Column column : columns) {
      rows.add(new Object[] {column.name(), column.typeName(), column.type().isNullable()});
    }
    return Table.of(heading, rows);
  }
}
