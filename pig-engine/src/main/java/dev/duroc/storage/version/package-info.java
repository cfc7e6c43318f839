/**
 * Ensures that a run reads one version of each file, although another program may replace it or
 * append to it. Start at {@link VersionCheckingStream}.
 */
@NullMarked
package dev.duroc.storage.version;

import org.jspecify.annotations.NullMarked;
