package dev.duroc.storage.table;

/** Takes new records for a table. They are not in it before {@link #finish}. */
public interface RecordSink extends AutoCloseable {
  /** Adds whole records, each with its line break. */
  void write(byte[] records, int from, int length);

  void finish();

  /** Discards what has not been finished. */
  @Override
  void close();
}
