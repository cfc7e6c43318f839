package dev.duroc.sql;

import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqltext.Tokens;
import dev.duroc.sqltext.TypeNames;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Shows Calcite the catalog for one query. It describes only the tables that the query names. */
final class TableLookup extends CalciteCatalogReader {
  private final Catalog catalog;
  private final QueryText text;
  private final List<String> tableNames;
  private final Map<String, Table> used = new LinkedHashMap<>();
  private final Map<FileScan, Table> scans = new HashMap<>();

  TableLookup(Catalog catalog, RelDataTypeFactory types, QueryText text) {
    super(
        CalciteSchema.createRootSchema(false, false),
        SqlNameMatchers.withCaseSensitive(false),
        List.of(List.of(Sql.SCHEMA), List.of()),
        types,
        CalciteConnectionConfig.DEFAULT);
    this.catalog = catalog;
    this.text = text;
    this.tableNames = catalog.tableNames();
    CalciteSchema schema = getRootSchema().add(Sql.SCHEMA, new AbstractSchema());
    tableNames.forEach(name -> schema.add(name, new LazyTable(name)));
    text.paths().tableNames().forEach(name -> schema.add(name, new LazyTable(name)));
  }

  List<String> tableNames() {
    return tableNames;
  }

  /** The tables that have been looked at so far. */
  Collection<Table> used() {
    return used.values();
  }

  Map<FileScan, Table> scans() {
    return scans;
  }

  @Override
  public @Nullable RelDataType getNamedType(SqlIdentifier name) {
    return TypeNames.find(Util.last(name.names)).map(typeFactory::createSqlType).orElse(null);
  }

  /** Where the query names a table: the first such word after a FROM. */
  private Span mention(String table) {
    Tokens tokens = new Tokens(text.statement());
    boolean inFrom = false;
    while (!tokens.atEnd()
        && !(inFrom && FilePaths.nameOf(tokens.peek()).equalsIgnoreCase(table))) {
      inFrom |= tokens.next().is("FROM");
    }
    return tokens.peek().span();
  }

  private final class LazyTable extends AbstractTable implements TranslatableTable {
    private final String name;

    LazyTable(String name) {
      this.name = name;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return table().rowType(types);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable unused) {
      FileScan scan = catalog.scan(table(), context.getCluster(), mention(name));
      scans.put(scan, table());
      return scan;
    }

    private Table table() {
      try {
        return used.computeIfAbsent(
            name,
            key ->
                catalog
                    .table(key)
                    .orElseThrow(
                        () -> ValidationErrors.unknownTable(key, List.of()).toException()));
      } catch (DurocException e) {
        throw e.orAt(mention(name));
      }
    }
  }
}
