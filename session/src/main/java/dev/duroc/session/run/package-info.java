/**
 * Holds a session's {@link SessionState state}, and runs its plans. Start at {@link PlanRunner}.
 */
@NullMarked
package dev.duroc.session.run;

import org.jspecify.annotations.NullMarked;
