/**
 * Tells what a script would do: a {@link Rehearsal} finds its mistakes, a {@link DryRun} expands
 * it, and an {@link ExplainCommand} shows its steps.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace}, {@code result}, {@code
 * plan}, {@code run}, {@code store} and {@code grunt}.
 */
@NullMarked
package dev.duroc.session.inspect;

import org.jspecify.annotations.NullMarked;
