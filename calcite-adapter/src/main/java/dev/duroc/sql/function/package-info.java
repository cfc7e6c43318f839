/**
 * SQL's operators and functions, with PostgreSQL's semantics. Each is declared once, beside the
 * static method that implements it, in a family here or in a subpackage. The validator gets the
 * signature from {@link ScalarFunction}, and the engine gets the method from {@link
 * SqlOperatorImplementations}.
 */
@NullMarked
package dev.duroc.sql.function;

import org.jspecify.annotations.NullMarked;
