/**
 * A session's access to files on any file system. Start at {@link Storage}. Every path, class and
 * command that a script names is checked by its {@link AccessControl}, and output appears
 * atomically through {@link StagedOutput}.
 */
@NullMarked
package dev.duroc.storage;

import org.jspecify.annotations.NullMarked;
