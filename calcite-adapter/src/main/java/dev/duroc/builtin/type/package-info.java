/**
 * Pig Latin's types and schemas, and how DESCRIBE writes them. Start at {@link PigType}.
 *
 * <p>Depends on no other part of Duroc.
 */
@NullMarked
package dev.duroc.builtin.type;

import org.jspecify.annotations.NullMarked;
