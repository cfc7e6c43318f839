/**
 * Programs that use Duroc as any client would. They compile against the JDK alone, and find the
 * driver at run time.
 */
@NullMarked
package dev.duroc.examples;

import org.jspecify.annotations.NullMarked;
