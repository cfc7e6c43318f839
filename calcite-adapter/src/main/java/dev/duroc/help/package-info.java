/**
 * What the declaration of a function says to people. The shell's {@code help}, completion, JDBC's
 * list of functions and {@code docs/functions.md} are all made from it. Duroc's {@link Version} is
 * here too.
 *
 * <p>Depends on no other package of Duroc's.
 */
@NullMarked
package dev.duroc.help;

import org.jspecify.annotations.NullMarked;
