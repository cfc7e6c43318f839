package dev.duroc.storage.fs;

import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;

/**
 * Hadoop's reader of {@code .deflate} files. Those of the JDK and of Commons Compress stop after
 * the first zlib stream.
 */
final class HadoopDeflateStream extends DecompressorStream {
  private HadoopDeflateStream(InputStream stored, int bufferBytes) throws IOException {
    super(stored, new BuiltInZlibInflater(), bufferBytes);
  }

  /** Returns a type of the JDK's, so that Hadoop's classes are loaded only for such a file. */
  static InputStream open(InputStream stored, int bufferBytes) throws IOException {
    return new HadoopDeflateStream(stored, bufferBytes);
  }

  /** Hadoop would take a stream that asks for a dictionary for the end of the file. */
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
