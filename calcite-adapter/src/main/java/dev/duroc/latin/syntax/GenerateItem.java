package dev.duroc.latin.syntax;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.util.Arrays;

/** One item of a GENERATE: {@code value} or {@code FLATTEN(value)}, then any AS clause. */
public record GenerateItem(
    Span span, Expression value, boolean flatten, ImmutableList<FieldDeclaration> as) {
  /** Creates an item with no source position and no AS clause. */
  public static GenerateItem of(Expression value) {
    return new GenerateItem(Span.NOWHERE, value, false, ImmutableList.of());
  }

  /** Returns a copy whose AS clause has the given names. */
  public GenerateItem named(String... names) {
    return new GenerateItem(
        span,
        value,
        flatten,
        Arrays.stream(names)
            .map(name -> FieldDeclaration.of(name, null))
            .collect(toImmutableList()));
  }

  public GenerateItem flattened() {
    return new GenerateItem(span, value, true, as);
  }
}
