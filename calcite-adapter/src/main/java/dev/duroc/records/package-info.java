/**
 * Sequential, library-based readers: {@link TextDecoder} for bytes, {@link CsvRecordReader} and
 * {@link JsonRecordReader} for records. The sniffers use them, and so does the engine for files
 * that its own scanner cannot read.
 */
@NullMarked
package dev.duroc.records;

import org.jspecify.annotations.NullMarked;
