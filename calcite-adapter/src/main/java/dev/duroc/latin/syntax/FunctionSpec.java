package dev.duroc.latin.syntax;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import java.util.Arrays;

/** A function with its constructor arguments, as in {@code USING PigStorage(',')}. */
public record FunctionSpec(Span span, Name name, ImmutableList<StringLiteral> arguments) {
  /** Creates a function spec with no source position. */
  public static FunctionSpec of(String name, String... arguments) {
    return new FunctionSpec(
        Span.NOWHERE,
        Name.of(name),
        Arrays.stream(arguments).map(StringLiteral::of).collect(toImmutableList()));
  }
}
