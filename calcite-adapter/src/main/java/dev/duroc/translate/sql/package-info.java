/**
 * Translates Pig Latin into SQL, from the binder's typed plan. Start at {@link SqlTranslator}.
 *
 * <p>{@link Relations} gives each alias its {@link Rows}: a table in the WITH, and for each field
 * the {@link Value} that stands for it. SQL has no bags, so a bag is not worked out until it is
 * aggregated ({@link Folds}) or flattened ({@link Flattening}). It is then rows of another table,
 * which match its owner's row by the keys of their {@link Grouping}.
 *
 * <p>May depend on {@code translate.sql.scalar}, {@code translate.sql.query}, {@code latin}, {@code
 * builtin}, {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.translate.sql;

import org.jspecify.annotations.NullMarked;
