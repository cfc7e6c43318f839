/**
 * Connects both front ends to a session's aliases, tables and files. It plans, and runs nothing.
 * Start at {@link SessionPlanner}.
 */
@NullMarked
package dev.duroc.session.plan;

import org.jspecify.annotations.NullMarked;
