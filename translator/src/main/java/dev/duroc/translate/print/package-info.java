/**
 * Pretty-prints Pig Latin syntax trees, within 100 columns, as text that Apache Pig parses. Start
 * at {@link StatementPrinter}.
 */
@NullMarked
package dev.duroc.translate.print;

import org.jspecify.annotations.NullMarked;
