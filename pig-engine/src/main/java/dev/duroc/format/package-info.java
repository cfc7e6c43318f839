/**
 * Reads and writes delimited text. {@link FileRanges} cuts files into pieces to be read in
 * parallel, {@link RecordScanner} finds the fields of each record, and {@link TextScan} converts
 * the ones that a plan asks for. Where the scanner will not do, another {@link RecordSource} stands
 * in for it. {@link TextWriter} goes the other way.
 *
 * <p>May depend on {@code row}, {@code storage}, {@code records}, {@code algebra}, {@code value}
 * and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.format;

import org.jspecify.annotations.NullMarked;
