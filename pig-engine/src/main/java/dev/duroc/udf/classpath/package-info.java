/**
 * Finds and loads users' classes: registered jars, the session's class loader, and the {@link
 * AllowList} for confined sessions.
 */
@NullMarked
package dev.duroc.udf.classpath;

import org.jspecify.annotations.NullMarked;
