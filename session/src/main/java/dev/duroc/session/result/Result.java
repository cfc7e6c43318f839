package dev.duroc.session.result;

/** What a statement has to show. It is produced as it is read, so reading it can fail. */
public sealed interface Result extends AutoCloseable permits RowsResult, TextResult {
  /** Stops whatever is still producing the result. */
  @Override
  void close();
}
