package dev.duroc.codegen;

/**
 * A generated method. It has no parameters: callers put what it needs in {@link NullableVariable}s.
 */
public record Subroutine(String name, CodeBlock body) {}
