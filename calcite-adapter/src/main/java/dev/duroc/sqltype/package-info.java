/**
 * SQL's {@link TypeNames type names}, and the {@link SqlValueParser parsing} and {@link
 * SqlValueFormatter formatting} of values, for casts and for table files alike.
 */
@NullMarked
package dev.duroc.sqltype;

import org.jspecify.annotations.NullMarked;
