/**
 * Cuts optimised plans into stages and runs them. Start at {@link Planner}.
 *
 * <p>A {@link Flow} is a stage that is still growing: a source and the steps that each row passes
 * through. An operator that needs all of its input ends the flow in an exchange, runs it at once,
 * and starts a new flow from the result. So each decision, such as how to join or how many tasks to
 * use, rests on the measured size of what came before. {@link Demand} goes the other way, and tells
 * each operator which of its fields matter.
 *
 * <p>May depend on {@code codegen}, {@code runtime}, {@code optimize} and what they depend on.
 */
@NullMarked
package dev.duroc.stage;

import org.jspecify.annotations.NullMarked;
