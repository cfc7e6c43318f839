package dev.duroc.spark.executor;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.storage.FilePath;
import java.io.Serializable;
import org.apache.spark.broadcast.Broadcast;

/** The files that the driver has sent for a run, each in pieces, by their paths on its machine. */
public record Manifest(ImmutableMap<FilePath, ImmutableList<Broadcast<byte[]>>> files)
    implements Serializable {}
