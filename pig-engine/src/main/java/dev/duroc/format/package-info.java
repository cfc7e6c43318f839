/**
 * Reads and writes delimited text. {@link FileRanges} cuts files into pieces to be read in
 * parallel, {@link RecordScanner} finds the fields of each record, and {@link TextScan} converts
 * the ones that a plan asks for. {@link TextWriter} goes the other way.
 *
 * <p>May depend on {@code row}, {@code storage}, {@code algebra}, {@code value} and {@code
 * diagnostic}.
 */
@NullMarked
package dev.duroc.format;

import org.jspecify.annotations.NullMarked;
