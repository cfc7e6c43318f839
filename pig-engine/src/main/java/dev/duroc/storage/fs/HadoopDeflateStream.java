package dev.duroc.storage.fs;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;

/**
 * Reads {@code .deflate} files with Hadoop's decompressor. The readers of the JDK and of Commons
 * Compress stop after the first zlib stream.
 */
final class HadoopDeflateStream extends DecompressorStream {
  private HadoopDeflateStream(InputStream stored, int bufferBytes) throws IOException {
    super(stored, new BuiltInZlibInflater(), bufferBytes);
  }

  /**
   * The return type is a JDK class, so that Hadoop's classes are loaded only when such a file is
   * opened.
   */
  static InputStream open(InputStream stored, int bufferBytes) throws IOException {
    return new HadoopDeflateStream(stored, bufferBytes);
  }

  /** Rejects a stream that needs a dictionary, which Hadoop would treat as the end of the file. */
  @Override
  protected int decompress(byte[] target, int from, int length) throws IOException {
    int count = super.decompress(target, from, length);
    if (decompressor.needsDictionary()) {
      throw new IOException("a zlib stream in it is damaged, or needs a preset dictionary");
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    decompressor.end();
    super.close();
  }
}
