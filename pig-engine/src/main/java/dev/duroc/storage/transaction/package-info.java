/**
 * Changes many files as one atomic step. Start at {@link FileTransaction}.
 *
 * <p>A transaction holds the {@link WriteLock}, writes new files under hidden names, and records
 * the renames that will put them in place. It commits by renaming that list, the {@link Journal},
 * into the data directory, and then carries the renames out. Until they are done, whoever needs
 * their result reads through a {@link FileOverlay}: the transaction itself before the commit, and
 * every other session after it.
 */
@NullMarked
package dev.duroc.storage.transaction;

import org.jspecify.annotations.NullMarked;
