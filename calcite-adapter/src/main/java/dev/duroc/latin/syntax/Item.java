package dev.duroc.latin.syntax;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.util.Arrays;

/** One item of a GENERATE: {@code value} or {@code FLATTEN(value)}, then any AS clause. */
public record Item(Span span, Expression value, boolean flatten, ImmutableList<Declaration> as) {
  /** An item that no user wrote, with no AS clause. */
  public static Item of(Expression value) {
    return new Item(Span.NOWHERE, value, false, ImmutableList.of());
  }

  /** The same item, {@code AS} the given names. */
  public Item named(String... names) {
    return new Item(
        span,
        value,
        flatten,
        Arrays.stream(names).map(name -> Declaration.of(name, null)).collect(toImmutableList()));
  }

  public Item flattened() {
    return new Item(span, value, true, as);
  }
}
