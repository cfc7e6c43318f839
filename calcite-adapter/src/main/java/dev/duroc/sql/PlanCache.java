package dev.duroc.sql;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ParsedSql;

/**
 * The plans of a session's latest queries, by their text, since a dashboard repeats its queries. A
 * plan is used again only if its names still mean the same tables and views. Not thread-safe.
 */
public final class PlanCache {
  private static final int MAX_PLANS = 100;

  /** A plan keeps the whole script that its query is in. */
  private static final int MAX_SCRIPT_LENGTH = 1 << 16;

  private record Entry(Namespace namespace, CatalogLookups lookups, PlannedQuery query) {}

  private final Cache<Span, Entry> plans =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_PLANS).softValues().build();

  /** Returns what {@link SqlPlanner#prepare} would. */
  public PlannedQuery prepare(ParsedSql query, SqlPlanner planner) {
    Namespace namespace = planner.namespace();
    Entry known = plans.getIfPresent(query.span());
    if (known != null
        && known.namespace().equals(namespace)
        && namespace.aliases().names().isEmpty()
        && namespace.listingOnce(known.lookups()::giveSameAnswers)) {
      return known.query();
    }
    CatalogLookups lookups = new CatalogLookups();
    PlannedQuery planned = planner.recordingTo(lookups).prepare(query);
    if (lookups.isRepeatable() && query.span().source().text().length() <= MAX_SCRIPT_LENGTH) {
      plans.put(query.span(), new Entry(namespace, lookups, planned));
    }
    return planned;
  }
}
