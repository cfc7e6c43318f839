package dev.duroc.sql;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.validate.PrefixNameMatcher;
import dev.duroc.sql.validate.RelationResolver;
import dev.duroc.sqlparser.tree.ClauseSpans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
import org.apache.calcite.schema.lookup.Named;
import org.jspecify.annotations.Nullable;

/**
 * Presents the namespace to Calcite for one query, and describes only the relations that the query
 * names. Tables and views are in a single schema; Pig aliases are in the root schema, which is
 * searched first.
 */
final class CatalogReader extends CalciteCatalogReader implements RelationResolver {
  private final SqlPlanner sqlPlanner;
  private final TableNameResolver names;
  private final List<String> tableNames;
  private final Map<String, RelDataType> resolvedRowTypes = new LinkedHashMap<>();
  private final Map<FileScan, Table> scans = new HashMap<>();
  private final Map<RelNode, ClauseSpans> clauses = new HashMap<>();
  private final Map<RelNode, RelationReference> references = new HashMap<>();
  private boolean readsSession;

  CatalogReader(SqlPlanner sqlPlanner, RelDataTypeFactory types, TableNameResolver names) {
    this(sqlPlanner, types, names, new AliasSchema());
  }

  private CatalogReader(
      SqlPlanner sqlPlanner,
      RelDataTypeFactory types,
      TableNameResolver names,
      AliasSchema aliases) {
    super(
        CalciteSchema.createRootSchema(false, false, "", aliases),
        new PrefixNameMatcher(),
        List.of(List.of(), List.of(Catalog.SCHEMA)),
        types,
        CalciteConnectionConfig.DEFAULT);
    this.sqlPlanner = sqlPlanner;
    this.names = names;
    this.tableNames = sqlPlanner.namespace().tableNames();
    aliases.findWith(this::alias);
    CalciteSchema schema = getRootSchema().add(Catalog.SCHEMA, new AbstractSchema());
    // Calcite would also read a table that has the same name as a path's alias, and that table may
    // be unusable.
    Iterable<String> visible =
        Iterables.filter(
            tableNames, name -> !names.isStem(name) || names.locationOf(name).isPresent());
    Iterables.concat(visible, names.pathNames())
        .forEach(name -> schema.add(name, new LazyTable(name, () -> table(name))));
    CalciteSchema information =
        getRootSchema().add(Catalog.INFORMATION_SCHEMA, new AbstractSchema());
    sqlPlanner
        .informationSchema(tableNames)
        .views()
        .forEach((name, rows) -> information.add(name, new LazyTable(name, rows)));
  }

  @Override
  public Diagnostic unknown(String name) {
    Stream<String> aliases = sqlPlanner.namespace().aliases().names().stream();
    return sqlPlanner
        .namespace()
        .unknown(name, Stream.concat(tableNames.stream(), aliases).distinct().toList());
  }

  @Override
  public Map<String, RelDataType> resolvedRowTypes() {
    return resolvedRowTypes;
  }

  Map<FileScan, Table> scans() {
    return scans;
  }

  /**
   * The SELECT that each node came from. Entries for views are added before the query is converted.
   */
  Map<RelNode, ClauseSpans> clauses() {
    return clauses;
  }

  /**
   * How the query refers to each relation. Entries for views are added before the query is
   * converted.
   */
  Map<RelNode, RelationReference> references() {
    return references;
  }

  @Override
  public List<String> primaryKey(List<String> qualifiedName) {
    return scans.values().stream()
        .filter(table -> qualifiedName.equals(List.of(Catalog.SCHEMA, table.name())))
        .findFirst()
        .map(table -> table.keys().primary())
        .orElse(List.of());
  }

  /** Whether the query uses a session-scoped relation: an alias, or a temporary table or view. */
  boolean readsSession() {
    return readsSession;
  }

  private RelNode table(String name) {
    readsSession |= sqlPlanner.namespace().isTemporary(name);
    PlannedQuery query = sqlPlanner.table(name, locationOf(name));
    scans.putAll(query.tables());
    clauses.putAll(query.clauses());
    references.putAll(query.references());
    return query.plan();
  }

  private @Nullable Named<TranslatableTable> alias(String written) {
    try {
      return sqlPlanner
          .namespace()
          .alias(written, tableNames)
          .map(
              name ->
                  new Named<TranslatableTable>(name, new LazyTable(name, () -> aliasPlan(name))))
          .orElse(null);
    } catch (DurocException e) {
      throw e.orAt(locationOf(written));
    }
  }

  private RelNode aliasPlan(String name) {
    readsSession = true;
    return sqlPlanner.namespace().aliases().plan(name);
  }

  private Span locationOf(String table) {
    return names.locationOf(table).orElse(Span.NOWHERE);
  }

  private final class LazyTable extends AbstractTable implements TranslatableTable {
    private final String name;
    private final Supplier<RelNode> planner;

    /**
     * The plan that was built to get the row type, kept for the query's first reference to the
     * table.
     */
    private @Nullable RelNode pendingPlan;

    private @Nullable RelDataType rowType;

    LazyTable(String name, Supplier<RelNode> planner) {
      this.name = name;
      this.planner = planner;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      if (rowType == null) {
        pendingPlan = plan();
        rowType = pendingPlan.getRowType();
        resolvedRowTypes.put(name, rowType);
      }
      return rowType;
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable unused) {
      RelNode plan = pendingPlan == null ? plan() : pendingPlan;
      pendingPlan = null;
      return plan;
    }

    private RelNode plan() {
      try {
        return planner.get();
      } catch (DurocException e) {
        throw e.orAt(locationOf(name));
      }
    }
  }
}
