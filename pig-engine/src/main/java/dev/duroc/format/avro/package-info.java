/**
 * Avro's container files, through Apache's library. Start at {@link
 * dev.duroc.format.avro.AvroHeader}.
 */
@NullMarked
package dev.duroc.format.avro;

import org.jspecify.annotations.NullMarked;
