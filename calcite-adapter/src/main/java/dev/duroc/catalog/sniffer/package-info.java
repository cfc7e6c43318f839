/**
 * The CSV and JSON sniffers, which sample a table's files to detect their layout and column types.
 *
 * <p>{@link DialectDetector} finds the delimiter. {@link TitleDetector}, {@link HeaderDetector} and
 * {@link FooterDetector} find where the rows start and end. {@link CsvSniffer} and {@link
 * JsonSniffer} then read the rows, and {@link TypeCandidates} infers each column's type. {@link
 * ReadOptions} holds the user's overrides.
 */
@NullMarked
package dev.duroc.catalog.sniffer;

import org.jspecify.annotations.NullMarked;
