package dev.duroc.sql;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.rewrite.Desugarer;
import dev.duroc.sql.rewrite.RecursiveCtes;
import dev.duroc.sql.validate.QueryValidator;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.SyntaxLimits;
import dev.duroc.sqlparser.tree.ParameterValue;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.ViewDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.sql.SqlNode;

/**
 * Plans SQL queries over the tables of one {@link Namespace}. Not thread-safe.
 *
 * <pre>{@code
 * SqlPlanner planner = new SqlPlanner(namespace, PlanFactories.newCluster());
 * PlannedQuery query =
 *     planner.prepare(new Source("a.sql", "SELECT name FROM emp WHERE id = ?").whole());
 * }</pre>
 */
public final class SqlPlanner {

  private static final int MAX_VIEW_DEPTH = 100;

  private final Namespace namespace;
  private final RelOptCluster cluster;

  /** The views currently being expanded, outermost first. */
  private final List<ViewDefinition> enclosing;

  /** The number of views that the outermost of them has read so far. */
  private final AtomicInteger viewReferences;

  /** Whether plans are built only to list their columns in the information schema. */
  private final boolean describing;

  private final Set<Feature> omitted;

  public SqlPlanner(Namespace namespace, RelOptCluster cluster) {
    this(namespace, cluster, List.of(), new AtomicInteger(), /* describing= */ false, Set.of());
  }

  private SqlPlanner(
      Namespace namespace,
      RelOptCluster cluster,
      List<ViewDefinition> enclosing,
      AtomicInteger viewReferences,
      boolean describing,
      Set<Feature> omitted) {
    this.omitted = omitted;
    this.viewReferences = viewReferences;
    this.namespace = namespace;
    this.cluster = cluster;
    this.enclosing = enclosing;
    this.describing = describing;
  }

  /**
   * Returns a planner that also disregards one of the last five {@link Feature}s, which matter only
   * for some data.
   */
  public SqlPlanner without(Feature feature) {
    return new SqlPlanner(
        namespace,
        cluster,
        enclosing,
        viewReferences,
        describing,
        Sets.union(omitted, Set.of(feature)));
  }

  public Namespace namespace() {
    return namespace;
  }

  public RelOptCluster cluster() {
    return cluster;
  }

  /**
   * The information schema. It is empty while a view is being described, because that view may
   * itself read the information schema.
   */
  InformationSchema informationSchema(List<String> tableNames) {
    return new InformationSchema(
        new SqlPlanner(
            namespace, cluster, List.of(), new AtomicInteger(), /* describing= */ true, omitted),
        describing ? List.of() : tableNames);
  }

  /** Plans a scan of a whole table or view, which the user has named at {@code reference}. */
  public PlannedQuery table(String name, Span reference) {
    Catalog catalog = namespace.catalogOf(name);
    ViewDefinition view = catalog.schema().view(name).orElse(null);
    if (view != null) {
      return view(view, namespace.isTemporary(name));
    }
    Table table = catalog.table(name).orElseThrow(() -> namespace.unknown(name, reference));
    FileScan scan = catalog.scan(table, cluster, reference);
    return PlannedQuery.of(reference, scan, Map.of(scan, table));
  }

  /**
   * Plans a view, which need not have been created yet. The plan has the view's column names. As
   * everywhere in {@code schema.sql}, any qualifier in the view's query refers to the data
   * directory.
   */
  public PlannedQuery view(ViewDefinition view, boolean temporary) {
    String name = view.name().unquoted();
    if (enclosing.contains(view)) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "the view `" + name + "` reads itself")
          .at(view.name().span())
          .toException();
    } else if (enclosing.size() == MAX_VIEW_DEPTH) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "views nest too deeply")
          .because("the limit is " + MAX_VIEW_DEPTH + " levels")
          .toException();
    }
    AtomicInteger read = enclosing.isEmpty() ? new AtomicInteger() : viewReferences;
    if (read.getAndIncrement() > SyntaxLimits.MAX_VIEW_REFERENCES) {
      throw SyntaxLimits.tooMany(
          "references to views",
          SyntaxLimits.MAX_VIEW_REFERENCES,
          enclosing.get(0).name().span(),
          "a view counts at each reference, so read it once with WITH, or store it in a table");
    }
    Namespace visible = temporary ? namespace : namespace.withoutSession();
    List<ViewDefinition> viewStack =
        ImmutableList.<ViewDefinition>builder().addAll(enclosing).add(view).build();
    SqlPlanner viewPlanner = new SqlPlanner(visible, cluster, viewStack, read, describing, omitted);
    SqlToken script = view.script();
    PlannedQuery query =
        script == null
            ? viewPlanner.plan(SqlParser.query(view.query()))
            : PlannedQuery.of(
                view.query(), namespace.scripts().plan(script, viewPlanner), Map.of());
    if (!query.parameterTypes().isEmpty()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "a view cannot have a `?`")
          .at(view.query())
          .toException();
    }
    List<String> names = query.columnNamesFor(view.columns(), view.name());
    RelNode rows = query.plan();
    RelNode plan =
        LogicalProject.create(
            rows,
            List.of(),
            cluster.getRexBuilder().identityProjects(rows.getRowType()),
            names,
            Set.of());
    Map<RelNode, RelationReference> references = new HashMap<>(query.references());
    references.put(
        plan, new RelationReference(RelationReference.Kind.VIEW, view.name().span(), name));
    return new PlannedQuery(
        query.text(), plan, names, List.of(), query.tables(), query.clauses(), references);
  }

  /** Parses a statement, and checks that its tables are in a schema that exists. */
  public static ParsedStatement parse(Span text) {
    return parse(text, List.of());
  }

  /** Like {@link #parse(Span)}, with the values of the statement's parameters. */
  public static ParsedStatement parse(Span text, List<ParameterValue> values) {
    ParsedStatement parsed;
    try {
      parsed = SqlParser.statement(text, values);
    } catch (DurocException e) {
      throw DialectHints.explain(e, text, SqlParser::statement);
    }
    TableNameResolver.requireKnownSchemas(parsed.index().tablesIn(text));
    if (parsed.statement() instanceof SqlStatement.ShowTables show) {
      show.schema().ifPresent(QualifiedNames::requireDataDirectory);
    }
    return parsed;
  }

  /** Whether a query reads a Pig alias, or a temporary table or view. */
  public boolean readsSession(Span statement) {
    ParsedSql parsed = SqlParser.query(statement);
    TableNameResolver names = new TableNameResolver(parsed);
    CatalogReader tables = new CatalogReader(this, cluster.getTypeFactory(), names);
    plan(parsed, names, tables);
    return tables.readsSession();
  }

  /**
   * Plans one statement, which may include comments and a final semicolon. Reads only the first
   * rows of any file.
   *
   * @throws DurocException if the statement is invalid or is not a query
   */
  public PlannedQuery prepare(Span statement) {
    return prepare(SqlParser.query(statement));
  }

  public PlannedQuery prepare(ParsedSql query) {
    TableNameResolver.requireKnownSchemas(query.tables());
    try {
      return plan(query).withReplanner(feature -> without(feature).prepare(query));
    } catch (DurocException e) {
      throw DialectHints.explain(e, query.span(), text -> plan(SqlParser.query(text)));
    }
  }

  private PlannedQuery plan(ParsedSql parsed) {
    TableNameResolver names = new TableNameResolver(parsed);
    return namespace.listingOnce(
        () -> plan(parsed, names, new CatalogReader(this, cluster.getTypeFactory(), names)));
  }

  private PlannedQuery plan(ParsedSql parsed, TableNameResolver names, CatalogReader tables) {
    try {
      Predicate<Feature> features =
          feature -> parsed.span().dialect().has(feature) && !omitted.contains(feature);
      RecursiveCtes recursions = new RecursiveCtes(cluster.getTypeFactory());
      while (true) {
        Desugarer desugarer = new Desugarer(parsed, names::resolve, this::hasDual);
        QueryValidator validator =
            new QueryValidator(tables, parsed, recursions, desugarer.macros(), features);
        SqlNode desugared = desugarer.apply(parsed.newTree());
        TermCounter.check(desugared, parsed);
        SqlNode checked = validator.check(desugared);
        if (!recursions.takeWidened()) {
          return new QueryConverter(validator, tables, cluster, parsed, recursions)
              .convert(checked, features);
        }
      }
    } catch (StackOverflowError e) {
      throw SyntaxLimits.tooDeep(parsed.span());
    }
  }

  private boolean hasDual() {
    return Stream.concat(namespace.tableNames().stream(), namespace.aliases().names().stream())
        .anyMatch("dual"::equalsIgnoreCase);
  }
}
