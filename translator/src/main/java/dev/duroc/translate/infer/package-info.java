/**
 * Infers columns and types for the tables that queries use and nothing declares. Start at {@link
 * SchemaInference}.
 */
@NullMarked
package dev.duroc.translate.infer;

import org.jspecify.annotations.NullMarked;
