package dev.duroc.translate.pig.plan;

import dev.duroc.algebra.Plans;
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
public record Caption(
    List<Quote> quotes, List<String> purposes, List<Quote> results, @Nullable String alias) {
  public static final Caption NONE = new Caption(List.of(), List.of(), List.of(), null);

  public static Caption saying(String purpose) {
    return NONE.and(purpose);
  }

  static Caption quoting(List<Quote> quotes) {
    return new Caption(quotes, List.of(), List.of(), null);
  }

  public Caption and(String purpose) {
    return new Caption(quotes, Plans.concat(purposes, List.of(purpose)), results, alias);
  }

  /** This and then another, whose alias counts if it has one. */
  public Caption and(Caption other) {
    return new Caption(
        Plans.concat(quotes, other.quotes),
        Plans.concat(purposes, other.purposes),
        Plans.concat(results, other.results),
        other.alias == null ? alias : other.alias);
  }

  public Caption named(String name) {
    return new Caption(quotes, purposes, results, name);
  }

  Caption resultingIn(List<Quote> selection) {
    return new Caption(quotes, purposes, selection, alias);
  }

  /** The caption of the FOREACH that follows the node's GROUP. */
  public Caption ofResults() {
    return new Caption(results, List.of(), List.of(), alias);
  }

  Caption withoutQuotes() {
    return new Caption(List.of(), purposes, List.of(), alias);
  }

  /** Where the first quote stands, or {@link Span#NOWHERE}. */
  public Span span() {
    return Plans.concat(results, quotes).stream()
        .flatMap(quote -> quote.spans().stream())
        .findFirst()
        .orElse(Span.NOWHERE);
  }

  public String aliasOr(String otherwise) {
    return alias == null ? otherwise : alias;
  }
}
