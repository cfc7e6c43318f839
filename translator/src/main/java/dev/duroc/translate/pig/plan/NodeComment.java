package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say above the statements for a node.
 *
 * @param purposes why they are there, where the quotes do not show it
 * @param results what to quote above the FOREACH that works out a node's aggregates
 * @param alias what to call the node's rows, if there is a better name than its kind suggests
 */
public record NodeComment(
    List<SourceExcerpt> quotes,
    List<String> purposes,
    List<SourceExcerpt> results,
    @Nullable String alias) {
  public static final NodeComment NONE = new NodeComment(List.of(), List.of(), List.of(), null);

  public static NodeComment saying(String purpose) {
    return NONE.and(purpose);
  }

  static NodeComment quoting(List<SourceExcerpt> quotes) {
    return new NodeComment(quotes, List.of(), List.of(), null);
  }

  public NodeComment and(String purpose) {
    return new NodeComment(quotes, RelNodes.concat(purposes, List.of(purpose)), results, alias);
  }

  /** This and then another, whose alias counts if it has one. */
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

  NodeComment resultingIn(List<SourceExcerpt> selection) {
    return new NodeComment(quotes, purposes, selection, alias);
  }

  /** The caption of the FOREACH that follows the node's GROUP. */
  public NodeComment ofResults() {
    return new NodeComment(results, List.of(), List.of(), alias);
  }

  NodeComment withoutQuotes() {
    return new NodeComment(List.of(), purposes, List.of(), alias);
  }

  /** Where the first quote stands, or {@link Span#NOWHERE}. */
  public Span span() {
    return RelNodes.concat(results, quotes).stream()
        .flatMap(sourceExcerpt -> sourceExcerpt.spans().stream())
        .findFirst()
        .orElse(Span.NOWHERE);
  }

  public String aliasOr(String otherwise) {
    return alias == null ? otherwise : alias;
  }
}
