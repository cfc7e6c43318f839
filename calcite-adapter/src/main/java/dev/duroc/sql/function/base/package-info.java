/** What function families are declared with: signatures, type families, and run-time errors. */
@NullMarked
package dev.duroc.sql.function.base;

import org.jspecify.annotations.NullMarked;
