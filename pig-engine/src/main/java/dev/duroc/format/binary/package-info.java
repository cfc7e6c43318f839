/**
 * Reads and writes the formats that carry their own schema, without regard to which one. {@link
 * dev.duroc.format.binary.BinaryFiles} opens a file, and {@link dev.duroc.format.binary.BinaryScan}
 * gives its batches the types of a table. A format's classes load when its first file is opened.
 */
@NullMarked
package dev.duroc.format.binary;

import org.jspecify.annotations.NullMarked;
