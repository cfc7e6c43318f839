/**
 * Descriptions of users' code that need none of Pig's classes: how to construct it ({@link
 * UdfSpec}), the files that it needs, its host session and its errors.
 */
@NullMarked
package dev.duroc.udf.spec;

import org.jspecify.annotations.NullMarked;
