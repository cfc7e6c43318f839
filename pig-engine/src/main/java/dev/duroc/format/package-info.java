/**
 * Reads and writes delimited text. {@link FileSplitter} divides files into splits, {@link
 * RecordScanner} finds the fields of each record, and {@link TextScan} parses those that the plan
 * needs. Formats that the scanner cannot read have another {@link RecordSource}. {@link TextWriter}
 * writes rows.
 */
@NullMarked
package dev.duroc.format;

import org.jspecify.annotations.NullMarked;
