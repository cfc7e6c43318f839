package dev.duroc.storage;

import com.google.common.base.Throwables;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.hadoop.util.CleanerUtil;

/** A stretch of a file in memory. Its bytes must not be touched once it has been released. */
record Mapping(ByteBuffer bytes, Closeable release) {
  static final Mapping NONE = new Mapping(ByteBuffer.allocate(0), () -> {});

  /** From this version on Java can unmap a file by itself, and soon warns of the older way. */
  private static final int HAS_ARENAS = 22;

  static Mapping of(FileChannel channel, long position, long size) throws IOException {
    if (Runtime.version().feature() >= HAS_ARENAS) {
      return inArena(channel, position, size);
    }
    ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, position, size);
    return new Mapping(
        bytes,
        CleanerUtil.UNMAP_SUPPORTED ? () -> CleanerUtil.getCleaner().freeBuffer(bytes) : () -> {});
  }

  /** By reflection, because Duroc is compiled for Java 17. */
  private static Mapping inArena(FileChannel channel, long position, long size) throws IOException {
    try {
      Class<?> arenas = Class.forName("java.lang.foreign.Arena");
      Method map =
          FileChannel.class.getMethod(
              "map", FileChannel.MapMode.class, long.class, long.class, arenas);
      Object arena = arenas.getMethod("ofShared").invoke(null);
      Object segment = map.invoke(channel, FileChannel.MapMode.READ_ONLY, position, size, arena);
      return new Mapping(
          (ByteBuffer) map.getReturnType().getMethod("asByteBuffer").invoke(segment),
          () -> close((AutoCloseable) arena));
    } catch (ReflectiveOperationException e) {
      throw new IOException(Throwables.getRootCause(e).getMessage(), e);
    }
  }

  private static void close(AutoCloseable arena) throws IOException {
    try {
      arena.close();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}
