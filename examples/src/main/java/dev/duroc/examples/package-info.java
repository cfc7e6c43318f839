/**
 * Programs that use Duroc as any client would.
 *
 * <p>Depends on the JDK alone: the driver is found at run time.
 */
@NullMarked
package dev.duroc.examples;

import org.jspecify.annotations.NullMarked;
