package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import dev.duroc.diagnostic.Span;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.sql.SqlNode;

/**
 * SQL over the tables of one {@link Catalog}. It is not safe to use from two threads at once.
 *
 * <pre>{@code
 * Sql sql = new Sql(new Catalog(directory), Algebra.newCluster());
 * Query query = sql.prepare(new Source("a.sql", "SELECT name FROM emp WHERE id = ?").whole());
 * }</pre>
 */
public final class Sql {
  /** The one schema. A table may be named with it or without. */
  public static final String SCHEMA = "public";

  private final Catalog catalog;
  private final RelOptCluster cluster;

  public Sql(Catalog catalog, RelOptCluster cluster) {
    this.catalog = catalog;
    this.cluster = cluster;
  }

  /**
   * Turns one statement, with or without its comments and its final semicolon, into a plan. It
   * reads no more of any file than its first rows.
   *
   * @throws DurocException if the statement is wrong, or is not a query
   */
  public Query prepare(Span statement) {
    try {
      QueryText text = new QueryText(statement);
      SqlNode tree = new Desugaring(text).apply(text.parse());
      TableLookup tables = new TableLookup(catalog, cluster.getTypeFactory(), text);
      Validator validator = new Validator(tables, text);
      return new Converter(validator, tables, cluster, text).convert(validator.check(tree));
    } catch (StackOverflowError e) {
      throw SyntaxErrors.tooDeep(statement);
    }
  }
}
