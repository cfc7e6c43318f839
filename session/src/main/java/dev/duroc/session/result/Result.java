package dev.duroc.session.result;

/** The output of a statement. It is produced lazily, so reading it can fail. */
public sealed interface Result extends AutoCloseable permits RowsResult, TextResult {
  /** Stops whatever is still producing the result. */
  @Override
  void close();
}
