/** Plans scans: lists the files, divides them into splits, and starts a pipeline from them. */
@NullMarked
package dev.duroc.stage.scan;

import org.jspecify.annotations.NullMarked;
