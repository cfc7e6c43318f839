/** Pig Latin's types and schemas, and how DESCRIBE prints them. Start at {@link PigType}. */
@NullMarked
package dev.duroc.builtin.type;

import org.jspecify.annotations.NullMarked;
