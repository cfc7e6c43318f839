package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comment to print above the statements for a plan node.
 *
 * @param purposes explanations of the statements, where the quoted SQL is not enough
 * @param results the SQL to quote above the FOREACH that computes the node's aggregates
 * @param alias a name for the node's rows, if there is a better one than the default for its kind
 */
public record NodeComment(
    List<SourceExcerpt> quotes,
    List<String> purposes,
    List<SourceExcerpt> results,
    @Nullable String alias) {
  public static final NodeComment NONE = new NodeComment(List.of(), List.of(), List.of(), null);

  public static NodeComment of(String purpose) {
    return NONE.and(purpose);
  }

  static NodeComment quoting(List<SourceExcerpt> quotes) {
    return new NodeComment(quotes, List.of(), List.of(), null);
  }

  public NodeComment and(String purpose) {
    return new NodeComment(quotes, RelNodes.concat(purposes, List.of(purpose)), results, alias);
  }

  /** Appends another comment, whose alias takes precedence if it has one. */
  public NodeComment and(NodeComment other) {
    return new NodeComment(
        RelNodes.concat(quotes, other.quotes),
        RelNodes.concat(purposes, other.purposes),
        RelNodes.concat(results, other.results),
        other.alias == null ? alias : other.alias);
  }

  public NodeComment named(String name) {
    return new NodeComment(quotes, purposes, results, name);
  }

  NodeComment withResults(List<SourceExcerpt> selection) {
    return new NodeComment(quotes, purposes, selection, alias);
  }

  /** The comment for the FOREACH that follows the node's GROUP. */
  public NodeComment ofResults() {
    return new NodeComment(results, List.of(), List.of(), alias);
  }

  NodeComment withoutQuotes() {
    return new NodeComment(List.of(), purposes, List.of(), alias);
  }

  /** The position of the first quoted excerpt, or {@link Span#NOWHERE}. */
  public Span span() {
    return RelNodes.concat(results, quotes).stream()
        .flatMap(excerpt -> excerpt.spans().stream())
        .findFirst()
        .orElse(Span.NOWHERE);
  }

  public String aliasOr(String otherwise) {
    return alias == null ? otherwise : alias;
  }
}
