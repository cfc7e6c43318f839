/**
 * The {@link dev.duroc.storage.fs.FileStore} for HDFS and Hadoop's other file systems. A run over
 * local files never loads it.
 */
@NullMarked
package dev.duroc.storage.hadoop;

import org.jspecify.annotations.NullMarked;
