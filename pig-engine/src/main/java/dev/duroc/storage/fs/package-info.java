/**
 * The file system abstraction: {@link FilePath}, the {@link FileStore} interface, globs,
 * compression codecs and their errors.
 */
@NullMarked
package dev.duroc.storage.fs;

import org.jspecify.annotations.NullMarked;
