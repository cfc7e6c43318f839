/** SQL's date, time and interval functions, and the templates that format and parse such values. */
@NullMarked
package dev.duroc.sql.function.date;

import org.jspecify.annotations.NullMarked;
