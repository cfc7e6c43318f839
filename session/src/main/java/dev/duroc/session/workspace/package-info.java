/** A session's options, settings, directories and trust level. Start at {@link Workspace}. */
@NullMarked
package dev.duroc.session.workspace;

import org.jspecify.annotations.NullMarked;
