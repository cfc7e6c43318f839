package dev.duroc.database.store;

import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.RecordSink;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Records that have been added to a table, but not yet written. They are an immutable list, newest
 * first, so a small INSERT touches no file and a savepoint copies nothing.
 *
 * @param bytes the size of all the records in the list
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record PendingRecords(
    WriteTarget target, byte[] records, @Nullable PendingRecords earlier, long bytes) {
  static PendingRecords add(@Nullable PendingRecords earlier, WriteTarget target, byte[] records) {
    return new PendingRecords(
        target, records, earlier, records.length + (earlier == null ? 0 : earlier.bytes));
  }

  void write() {
    Deque<byte[]> inOrder = new ArrayDeque<>();
    for (PendingRecords each = this; each != null; each = each.earlier) {
      inOrder.push(each.records);
    }
    try (RecordSink sink = target.open(PartWriter.Mode.EXTEND)) {
      inOrder.forEach(chunk -> sink.write(chunk, 0, chunk.length));
      sink.finish();
    }
  }
}
