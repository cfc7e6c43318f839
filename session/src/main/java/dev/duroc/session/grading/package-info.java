/**
 * Tools for teaching: a {@link Grader} compares an answer with a solution, and a {@link
 * DataflowGraph} draws a script.
 */
@NullMarked
package dev.duroc.session.grading;

import org.jspecify.annotations.NullMarked;
