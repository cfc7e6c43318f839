package dev.duroc.algebra;

/**
 * How a plan's rows are written as lines, in the manner of PigStorage.
 *
 * @param schemaless whether each row is one open tuple that holds the real fields
 * @param parted whether each row ends with the number of the part file that it goes to, which is
 *     not written; the rows must be in the order of those numbers
 */
public record TextOutputFormat(byte delimiter, boolean schemaless, boolean parted) {}
