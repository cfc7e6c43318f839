/**
 * Plans each operator as stages, and runs them. Start at {@link PlanExecutor}.
 *
 * <p>Planning is adaptive. A blocking operator ends its input's pipeline in an exchange, runs that
 * stage at once, and starts a new pipeline from the result. So each decision, such as the join
 * strategy or the number of tasks, uses the measured size of its input.
 */
@NullMarked
package dev.duroc.stage;

import org.jspecify.annotations.NullMarked;
