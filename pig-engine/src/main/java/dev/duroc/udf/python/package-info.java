/** Runs functions that are written in Python, on Jython. */
@NullMarked
package dev.duroc.udf.python;

import org.jspecify.annotations.NullMarked;
