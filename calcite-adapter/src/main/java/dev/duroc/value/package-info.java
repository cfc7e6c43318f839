/**
 * The values that plans compute with, where Java has no class for them, and how all values compare
 * and print. Tuples, bags and maps are never changed once they are built.
 *
 * <p>Depends on no other part of Duroc.
 */
@NullMarked
package dev.duroc.value;

import org.jspecify.annotations.NullMarked;
