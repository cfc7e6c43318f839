/**
 * Works on the plan of a text's result, for teachers and students: a {@link Marker} compares
 * answers, and a {@link Dataflow} pictures one.
 *
 * <p>Of the packages of {@code session}, may depend on {@code workspace}, {@code result}, {@code
 * plan} and {@code run}.
 */
@NullMarked
package dev.duroc.session.study;

import org.jspecify.annotations.NullMarked;
