/**
 * The environment that Pig's API expects, at planning time ({@link PigFrontEnd}) and in a task
 * ({@link PigBackEnd}). A statement resolves to a {@link CallSite}, which is plain data, and each
 * task opens its own instance of it.
 */
@NullMarked
package dev.duroc.udf.context;

import org.jspecify.annotations.NullMarked;
