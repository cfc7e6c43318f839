/**
 * Builds and runs one stage. A {@link PipelineBuilder} is a source and the operators that each row
 * passes through; {@link StageRunner} ends it in a sink, generates its code and runs it.
 */
@NullMarked
package dev.duroc.stage.pipeline;

import org.jspecify.annotations.NullMarked;
