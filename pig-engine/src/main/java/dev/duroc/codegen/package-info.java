/**
 * Generates the Java source of pipelines. {@link ClassBuilder} and {@link CodeBlock} hold the code,
 * {@link GeneratedValue} is a nullable value in it, and {@link ExpressionCompiler} compiles
 * Calcite's expressions. The code is built from linq4j expressions, so a call to a missing method
 * fails at once.
 *
 * <p>Every variable is a field of the generated class, so a long block can be split into methods at
 * any statement. That matters because HotSpot does not compile methods of more than 8,000 bytes.
 */
@NullMarked
package dev.duroc.codegen;

import org.jspecify.annotations.NullMarked;
