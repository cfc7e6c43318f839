package dev.duroc.sql;

import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.ClauseSpans;
import dev.duroc.sql.parse.FromClausePaths;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sql.validate.PrefixNameMatcher;
import dev.duroc.sql.validate.RelationResolver;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqltype.TypeNames;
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
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Shows Calcite the namespace for one query. It describes only the relations that the query names.
 * Tables and views are in the one schema, and Pig's aliases outside it, where names are tried
 * first.
 */
final class CatalogReader extends CalciteCatalogReader implements RelationResolver {
  private final SqlPlanner sql;
  private final QueryText text;
  private final List<String> tableNames;
  private final Map<String, RelDataType> used = new LinkedHashMap<>();
  private final Map<FileScan, Table> scans = new HashMap<>();
  private final Map<RelNode, ClauseSpans> clauses = new HashMap<>();
  private final Map<RelNode, RelationReference> mentions = new HashMap<>();
  private boolean readsSession;

  CatalogReader(SqlPlanner sql, RelDataTypeFactory types, QueryText text) {
    this(sql, types, text, new AliasSchema());
  }

  private CatalogReader(
      SqlPlanner sql, RelDataTypeFactory types, QueryText text, AliasSchema aliases) {
    super(
        CalciteSchema.createRootSchema(false, false, "", aliases),
        new PrefixNameMatcher(),
        List.of(List.of(), List.of(Catalog.SCHEMA)),
        types,
        CalciteConnectionConfig.DEFAULT);
    this.sql = sql;
    this.text = text;
    this.tableNames = sql.namespace().tableNames();
    aliases.findWith(this::alias);
    CalciteSchema schema = getRootSchema().add(Catalog.SCHEMA, new AbstractSchema());
    // Calcite also reads a table that is called as a path's alias is, and that one may be unusable.
    Iterable<String> wanted =
        Iterables.filter(
            tableNames, name -> !text.paths().hasStem(name) || !mention(name).text().isEmpty());
    Iterables.concat(wanted, text.paths().tableNames())
        .forEach(name -> schema.add(name, new LazyTable(name, () -> table(name))));
    CalciteSchema information =
        getRootSchema().add(Catalog.INFORMATION_SCHEMA, new AbstractSchema());
    sql.informationSchema(tableNames)
        .views()
        .forEach((name, rows) -> information.add(name, new LazyTable(name, rows)));
  }

  @Override
  public Diagnostic unknown(String name) {
    Stream<String> aliases = sql.namespace().aliases().names().stream();
    return sql.namespace()
        .unknown(name, Stream.concat(tableNames.stream(), aliases).distinct().toList());
  }

  @Override
  public Map<String, RelDataType> used() {
    return used;
  }

  Map<FileScan, Table> scans() {
    return scans;
  }

  /** The SELECT that each node came from. Those of views are there from the start. */
  Map<RelNode, ClauseSpans> clauses() {
    return clauses;
  }

  /** How each relation is brought in. Those of views are there from the start. */
  Map<RelNode, RelationReference> mentions() {
    return mentions;
  }

  @Override
  public List<String> primaryKey(List<String> qualifiedName) {
    return scans.values().stream()
        .filter(table -> qualifiedName.equals(List.of(Catalog.SCHEMA, table.name())))
        .findFirst()
        .map(table -> table.keys().primary())
        .orElse(List.of());
  }

  /** Whether one of those relations will end with the session. */
  boolean readsSession() {
    return readsSession;
  }

  @Override
  public @Nullable RelDataType getNamedType(SqlIdentifier name) {
    return TypeNames.find(Util.last(name.names)).map(typeFactory::createSqlType).orElse(null);
  }

  private RelNode table(String name) {
    readsSession |= sql.namespace().isTemporary(name);
    PlannedQuery whole = sql.table(name, mention(name));
    scans.putAll(whole.tables());
    clauses.putAll(whole.clauses());
    mentions.putAll(whole.mentions());
    return whole.plan();
  }

  private @Nullable Named<TranslatableTable> alias(String written) {
    try {
      return sql.namespace()
          .alias(written, tableNames)
          .map(
              name ->
                  new Named<TranslatableTable>(name, new LazyTable(name, () -> rowsOfAlias(name))))
          .orElse(null);
    } catch (DurocException e) {
      throw e.orAt(mention(written));
    }
  }

  private RelNode rowsOfAlias(String name) {
    readsSession = true;
    return sql.namespace().aliases().plan(name);
  }

  /** Where the query names a table: the first such word after a FROM. */
  private Span mention(String table) {
    SqlTokenStream tokens = new SqlTokenStream(text.statement());
    boolean inFrom = false;
    while (!tokens.atEnd()
        && !(inFrom && FromClausePaths.nameOf(tokens.peek()).equalsIgnoreCase(table))) {
      inFrom |= tokens.next().is("FROM");
    }
    return tokens.peek().span();
  }

  private final class LazyTable extends AbstractTable implements TranslatableTable {
    private final String name;
    private final Supplier<RelNode> planner;

    /** The plan that gave the columns, until the query first reads the table. */
    private @Nullable RelNode spare;

    private @Nullable RelDataType rowType;

    LazyTable(String name, Supplier<RelNode> planner) {
      this.name = name;
      this.planner = planner;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      if (rowType == null) {
        spare = plan();
        rowType = spare.getRowType();
        used.put(name, rowType);
      }
      return rowType;
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable unused) {
      RelNode plan = spare == null ? plan() : spare;
      spare = null;
      return plan;
    }

    private RelNode plan() {
      try {
        return planner.get();
      } catch (DurocException e) {
        throw e.orAt(mention(name));
      }
    }
  }
}
