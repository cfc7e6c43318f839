package dev.duroc.database.store;

import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SearchPath;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.value.SqlClock;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.commons.io.FilenameUtils;

/** The context of one executing statement: its text, its host and the session's stores. */
public final class StatementContext {
  private final Span text;
  private final StatementHost host;
  private final TableStores stores;
  private final SqlClock clock;

  public StatementContext(Span text, StatementHost host, TableStores stores, SqlClock clock) {
    this.text = text;
    this.host = host;
    this.stores = stores;
    this.clock = clock;
  }

  public Span text() {
    return text;
  }

  public SqlClock clock() {
    return clock;
  }

  public StatementHost host() {
    return host;
  }

  public TableStores stores() {
    return stores;
  }

  /** The value of a parameter. */
  public ParameterValue argument(ValuesItem.Parameter parameter) {
    if (parameter.index() >= host.arguments().size()) {
      throw PlannedQuery.unbound(parameter.span());
    }
    return host.arguments().get(parameter.index());
  }

  /** A planner that sees every row that the transaction has added. */
  public SqlPlanner sql() {
    stores.flush();
    return expressionPlanner();
  }

  /** A planner for expressions that read no table. */
  public SqlPlanner expressionPlanner() {
    return isInSchemaFile()
        ? host.sql().with(SearchPath.DEFAULT.with(SearchPath.Qualifiers.IGNORED))
        : host.sql();
  }

  public Namespace namespace() {
    return expressionPlanner().namespace();
  }

  /** Plans a query that is part of the statement. */
  public RowSource query(ParsedSql part) {
    return rows(sql().prepare(part).requireBound().plan());
  }

  public RowSource rows(RelNode plan) {
    return new RowSource(
        RelOptUtil.getFieldTypeList(plan.getRowType()), each -> host.run(plan, each));
  }

  /**
   * Whether the statement comes from the data directory's {@code schema.sql}. It then changes no
   * declaration, and every schema that it names is that directory.
   */
  public boolean isInSchemaFile() {
    Source script = text.source();
    return FilenameUtils.getName(script.name()).equalsIgnoreCase(SchemaFile.NAME)
        && script.text().equals(stores.catalog().defaultSchema().declarations().text());
  }

  /** Rewrites a schema's declarations, unless the statement is one of them. */
  public void save(DirectorySchema schema, SchemaFile changed) {
    if (!isInSchemaFile() || !stores.storeOf(schema).isPersistent()) {
      stores.lock(schema, host);
      stores.storeOf(schema).save(schema, changed);
    }
  }

  public TableLocator locator(DirectorySchema schema) {
    return new TableLocator(stores.storeOf(schema), schema);
  }

  /** The schema that holds a table or a view, if any does. */
  public Optional<DirectorySchema> find(RelationName name) {
    SchemaProvider schema = namespace().find(name).orElse(null);
    if (schema != null && !(schema instanceof DirectorySchema)) {
      throw WriteErrors.inMetastore(name.toString()).orAt(name.span());
    }
    return Optional.ofNullable((DirectorySchema) schema);
  }

  /**
   * Locks the store of what a lookup finds, and returns what it finds under that lock. It first
   * runs without the lock, which is a file that a statement that is refused should not leave
   * behind.
   */
  public <T> Optional<T> locked(
      Supplier<Optional<T>> lookup, Function<T, DirectorySchema> schemaOf) {
    Optional<T> found = lookup.get();
    return found.isPresent() && stores.lock(schemaOf.apply(found.get()), host)
        ? locked(lookup, schemaOf)
        : found;
  }

  /**
   * Resolves a table for writing and locks its store, or fails with the reason why it is not
   * writable.
   */
  public WriteTarget target(RelationName name, WriteTarget.Access access) {
    try {
      return locked(() -> Optional.of(writable(name, access)), WriteTarget::schema)
          .orElseThrow()
          .withFolder();
    } catch (DurocException e) {
      throw e.orAt(name.span());
    }
  }

  private WriteTarget writable(RelationName name, WriteTarget.Access access) {
    DirectorySchema schema =
        find(name)
            .orElseThrow(
                () ->
                    name.schema() == null && namespace().aliases().names().contains(name.name())
                        ? WriteErrors.notATable(name.name(), "an alias")
                        : namespace().unknown(name));
    SchemaFile declared = schema.declarations();
    if (declared.view(name.name()).isPresent()) {
      throw WriteErrors.notATable(name.name(), "a view");
    }
    WriteTarget target =
        declared
            .table(name.name())
            .map(locator(schema)::target)
            .orElseThrow(() -> undeclared(schema, name.name()));
    target.table().requireWritable();
    target.requireWritable(access);
    return target;
  }

  /** The error for a change to a table that has files, but no declaration. */
  public DurocException undeclared(DirectorySchema schema, String name) {
    TableLocation location = locator(schema).locationOf(name);
    return location.owner() == TableLocation.Owner.DUROC
        ? WriteErrors.undeclared(name)
        : WriteErrors.userOwnedFile(
            name, location.path().relativeTo(stores.storeOf(schema).root()));
  }
}
