/**
 * How the dialects of SQL spell what Pig computes. A builtin declares its {@link SqlForm} beside
 * its signature.
 *
 * <p>May depend on {@code diagnostic}.
 */
@NullMarked
package dev.duroc.builtin.form;

import org.jspecify.annotations.NullMarked;
