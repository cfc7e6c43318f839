/** Lowers bound Pig plans to Calcite's algebra. Start at {@link RelationLowering}. */
@NullMarked
package dev.duroc.latin.lower;

import org.jspecify.annotations.NullMarked;
