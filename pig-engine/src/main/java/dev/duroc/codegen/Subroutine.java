package dev.duroc.codegen;

/** A generated method. It has no parameters: callers pass values in {@link NullableVariable}s. */
public record Subroutine(String name, CodeBlock body) {}
