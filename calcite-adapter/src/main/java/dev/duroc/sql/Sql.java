package dev.duroc.sql;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileScan;
import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.View;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.parse.QueryText;
import dev.duroc.sql.parse.SyntaxErrors;
import dev.duroc.sql.rewrite.Desugaring;
import dev.duroc.sql.rewrite.RecursiveQueries;
import dev.duroc.sql.validate.Validator;
import dev.duroc.sqltext.Token;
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
public final class Sql {

  private static final int DEEPEST_VIEWS = 100;

  private final Namespace namespace;
  private final RelOptCluster cluster;

  /** The views whose queries are being prepared, from the outermost. */
  private final List<View> enclosing;

  /** Whether plans are made only for their columns, to be listed in the information schema. */
  private final boolean describing;

  public Sql(Namespace namespace, RelOptCluster cluster) {
    this(namespace, cluster, List.of(), /* describing= */ false);
  }

  private Sql(
      Namespace namespace, RelOptCluster cluster, List<View> enclosing, boolean describing) {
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
        new Sql(namespace, cluster, List.of(), /* describing= */ true),
        describing ? List.of() : tableNames);
  }

  /** All the rows of a table or a view, which the user has named at {@code mention}. */
  public Query table(String name, Span mention) {
    Catalog catalog = namespace.catalogOf(name);
    View view = catalog.schema().view(name).orElse(null);
    if (view != null) {
      return view(view, namespace.isTemporary(name));
    }
    Table table = catalog.table(name).orElseThrow(() -> namespace.unknown(name, mention));
    FileScan scan = catalog.scan(table, cluster, mention);
    return Query.of(mention, scan, Map.of(scan, table));
  }

  /**
   * The rows of a view, which need not have been created. Its plan has the view's columns. As in
   * all of {@code schema.sql}, any qualifier in its query means the data directory.
   */
  public Query view(View view, boolean temporary) {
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
    List<View> within = ImmutableList.<View>builder().addAll(enclosing).add(view).build();
    Sql inside = new Sql(seen, cluster, within, describing);
    Token script = view.script();
    Query query =
        script == null
            ? inside.prepare(new QueryText(view.query()))
            : Query.of(view.query(), namespace.scripts().plan(script, inside), Map.of());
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
    Map<RelNode, Mention> mentions = new HashMap<>(query.mentions());
    mentions.put(plan, new Mention(Mention.Kind.VIEW, view.name().span(), name));
    return new Query(
        query.text(), plan, names, List.of(), query.tables(), query.clauses(), mentions);
  }

  /** The syntax tree of a query, in which no name has been looked up. */
  public static SqlNode parse(Span query) {
    try {
      return new QueryText(query).parse();
    } catch (StackOverflowError e) {
      throw SyntaxErrors.tooDeep(query);
    }
  }

  /** Whether a query reads an alias, or a table or a view that is temporary. */
  public boolean readsSession(Span statement) {
    QueryText text = new QueryText(statement);
    text.paths().requireKnownSchemas();
    TableLookup tables = new TableLookup(this, cluster.getTypeFactory(), text);
    prepare(text, tables);
    return tables.readsSession();
  }

  /**
   * Turns one statement, with or without its comments and its final semicolon, into a plan. It
   * reads no more of any file than its first rows.
   *
   * @throws DurocException if the statement is wrong, or is not a query
   */
  public Query prepare(Span statement) {
    QueryText text = new QueryText(statement);
    text.paths().requireKnownSchemas();
    return prepare(text);
  }

  private Query prepare(QueryText text) {
    return namespace.listingOnce(
        () -> prepare(text, new TableLookup(this, cluster.getTypeFactory(), text)));
  }

  private Query prepare(QueryText text, TableLookup tables) {
    try {
      RecursiveQueries recursions = new RecursiveQueries(cluster.getTypeFactory());
      while (true) {
        Validator validator = new Validator(tables, text, recursions);
        SqlNode checked = validator.check(new Desugaring(text).apply(text.parse()));
        if (!recursions.takeWidened()) {
          return new Converter(validator, tables, cluster, text, recursions).convert(checked);
        }
      }
    } catch (StackOverflowError e) {
      throw SyntaxErrors.tooDeep(text.statement());
    }
  }
}
