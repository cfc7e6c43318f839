/**
 * The {@link dev.duroc.storage.fs.FileStore} for local disks, on NIO, with file locks and temporary
 * directories.
 */
@NullMarked
package dev.duroc.storage.local;

import org.jspecify.annotations.NullMarked;
