/** Converts values and schemas between Duroc's classes and Pig's. */
@NullMarked
package dev.duroc.udf.convert;

import org.jspecify.annotations.NullMarked;
