/**
 * Generates the Java source of pipelines. {@link ClassBuilder} and {@link Block} hold the code,
 * {@link Value} is a nullable value in it, and {@link ExpressionCompiler} turns Calcite's
 * expressions into values. Expressions are linq4j's, so a call to a method that does not exist
 * fails at once.
 *
 * <p>Every variable is a field of the generated class. That lets a long block be cut into methods
 * at any statement, which matters because HotSpot does not compile methods of more than 8,000
 * bytes.
 *
 * <p>May depend on {@code runtime}, {@code row}, {@code algebra} and {@code sql.function}.
 */
@NullMarked
package dev.duroc.codegen;

import org.jspecify.annotations.NullMarked;
