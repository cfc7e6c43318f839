/** SQL's string functions: editing, pattern matching, encodings, and XML and JSON paths. */
@NullMarked
package dev.duroc.sql.function.text;

import org.jspecify.annotations.NullMarked;
