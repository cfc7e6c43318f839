/**
 * Files, wherever they are, and what a session may do with them. Start at {@link Storage}; every
 * path, class and command that a script names passes through its {@link Gate}.
 *
 * <p>Local files go through NIO. Only {@link HadoopStore} knows Hadoop, so a local run never loads
 * it.
 *
 * <p>May depend on {@code algebra} and {@code diagnostic}.
 */
@NullMarked
package dev.duroc.storage;

import org.jspecify.annotations.NullMarked;
