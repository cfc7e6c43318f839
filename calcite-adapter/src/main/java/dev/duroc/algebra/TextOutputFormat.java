package dev.duroc.algebra;

/**
 * How a plan's rows are written as lines of text, as PigStorage writes them.
 *
 * @param schemaless whether each row is one open tuple that holds the actual fields
 * @param partitioned whether each row ends with the number of its part file, which is not written;
 *     the rows must be sorted by that number
 */
public record TextOutputFormat(byte delimiter, boolean schemaless, boolean partitioned) {}
