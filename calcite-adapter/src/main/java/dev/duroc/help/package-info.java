/**
 * The documentation that each function declares, from which the shell's {@code help}, completion,
 * JDBC's function list and {@code docs/functions.md} are generated. Duroc's {@link Version} is here
 * too.
 */
@NullMarked
package dev.duroc.help;

import org.jspecify.annotations.NullMarked;
