package dev.duroc.sql;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.ViewDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sql.parse.SqlSyntaxErrors;
import dev.duroc.sql.rewrite.Desugarer;
import dev.duroc.sql.rewrite.RecursiveCtes;
import dev.duroc.sql.validate.QueryValidator;
import dev.duroc.sqllexer.SqlToken;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.sql.SqlNode;

/**
 * SQL over the tables of one {@link Namespace}. It is not safe to use from two threads at once.
 *
 * <pre>{@code
 * Sql sql = new Sql(namespace, Algebra.newCluster());
 * Query query = sql.prepare(new Source("a.sql", "SELECT name FROM emp WHERE id = ?").whole());
 * }</pre>
 */
public final class SqlPlanner {

  private static final int DEEPEST_VIEWS = 100;

  private final Namespace namespace;
  private final RelOptCluster cluster;

  /** The views whose queries are being prepared, from the outermost. */
  private final List<ViewDefinition> enclosing;

  /** Whether plans are made only for their columns, to be listed in the information schema. */
  private final boolean describing;

  public SqlPlanner(Namespace namespace, RelOptCluster cluster) {
    this(namespace, cluster, List.of(), /* describing= */ false);
  }

  private SqlPlanner(
      Namespace namespace,
      RelOptCluster cluster,
      List<ViewDefinition> enclosing,
      boolean describing) {
    this.namespace = namespace;
    this.cluster = cluster;
    this.enclosing = enclosing;
    this.describing = describing;
  }

  public Namespace namespace() {
    return namespace;
  }

  public RelOptCluster cluster() {
    return cluster;
  }

  /** A view may read the information schema, which in turn describes that view. */
  InformationSchema informationSchema(List<String> tableNames) {
    return new InformationSchema(
        new SqlPlanner(namespace, cluster, List.of(), /* describing= */ true),
        describing ? List.of() : tableNames);
  }

  /** All the rows of a table or a view, which the user has named at {@code mention}. */
  public PlannedQuery table(String name, Span mention) {
    Catalog catalog = namespace.catalogOf(name);
    ViewDefinition view = catalog.schema().view(name).orElse(null);
    if (view != null) {
      return view(view, namespace.isTemporary(name));
    }
    Table table = catalog.table(name).orElseThrow(() -> namespace.unknown(name, mention));
    FileScan scan = catalog.scan(table, cluster, mention);
    return PlannedQuery.of(mention, scan, Map.of(scan, table));
  }

  /**
   * The rows of a view, which need not have been created. Its plan has the view's columns. As in
   * all of {@code schema.sql}, any qualifier in its query means the data directory.
   */
  public PlannedQuery view(ViewDefinition view, boolean temporary) {
    String name = view.name().unquoted();
    if (enclosing.contains(view)) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "the view `" + name + "` reads itself")
          .at(view.name().span())
          .toException();
    } else if (enclosing.size() == DEEPEST_VIEWS) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "views nest too deeply")
          .because("the limit is " + DEEPEST_VIEWS + " levels")
          .toException();
    }
    Namespace seen = temporary ? namespace : namespace.withoutSession();
    List<ViewDefinition> within =
        ImmutableList.<ViewDefinition>builder().addAll(enclosing).add(view).build();
    SqlPlanner inside = new SqlPlanner(seen, cluster, within, describing);
    SqlToken script = view.script();
    PlannedQuery query =
        script == null
            ? inside.prepare(new QueryText(view.query()))
            : PlannedQuery.of(view.query(), namespace.scripts().plan(script, inside), Map.of());
    if (!query.parameterTypes().isEmpty()) {
      throw Diagnostic.error(ErrorCode.UNDEFINED_PARAMETER, "a view cannot have a `?`")
          .at(view.query())
          .toException();
    }
    List<String> names = query.namedBy(view.columns(), view.name());
    RelNode rows = query.plan();
    RelNode plan =
        LogicalProject.create(
            rows,
            List.of(),
            cluster.getRexBuilder().identityProjects(rows.getRowType()),
            names,
            Set.of());
    Map<RelNode, RelationReference> mentions = new HashMap<>(query.mentions());
    mentions.put(
        plan, new RelationReference(RelationReference.Kind.VIEW, view.name().span(), name));
    return new PlannedQuery(
        query.text(), plan, names, List.of(), query.tables(), query.clauses(), mentions);
  }

  /** The syntax tree of a query, in which no name has been looked up. */
  public static SqlNode parse(Span query) {
    try {
      return new QueryText(query).parse();
    } catch (StackOverflowError e) {
      throw SqlSyntaxErrors.tooDeep(query);
    }
  }

  /** Whether a query reads an alias, or a table or a view that is temporary. */
  public boolean readsSession(Span statement) {
    QueryText text = new QueryText(statement);
    text.paths().requireKnownSchemas();
    CatalogReader tables = new CatalogReader(this, cluster.getTypeFactory(), text);
    prepare(text, tables);
    return tables.readsSession();
  }

  /**
   * Turns one statement, with or without its comments and its final semicolon, into a plan. It
   * reads no more of any file than its first rows.
   *
   * @throws DurocException if the statement is wrong, or is not a query
   */
  public PlannedQuery prepare(Span statement) {
    QueryText text = new QueryText(statement);
    text.paths().requireKnownSchemas();
    return prepare(text);
  }

  private PlannedQuery prepare(QueryText text) {
    return namespace.listingOnce(
        () -> prepare(text, new CatalogReader(this, cluster.getTypeFactory(), text)));
  }

  private PlannedQuery prepare(QueryText text, CatalogReader tables) {
    try {
      RecursiveCtes recursions = new RecursiveCtes(cluster.getTypeFactory());
      while (true) {
        QueryValidator validator = new QueryValidator(tables, text, recursions);
        SqlNode checked = validator.check(new Desugarer(text).apply(text.parse()));
        if (!recursions.takeWidened()) {
          return new QueryConverter(validator, tables, cluster, text, recursions).convert(checked);
        }
      }
    } catch (StackOverflowError e) {
      throw SqlSyntaxErrors.tooDeep(text.statement());
    }
  }
}
