package dev.duroc.latin.syntax;

/** One key of ORDER or RANK. Only a field, a range or {@code *} is valid. */
public record SortKey(Expression field, boolean descending) {}
