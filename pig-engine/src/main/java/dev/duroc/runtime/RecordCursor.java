package dev.duroc.runtime;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.row.ByteArrayBuilder;
import dev.duroc.row.ByteArrays;
import dev.duroc.row.RowCursor;
import dev.duroc.row.Slice;
import dev.duroc.value.Bytes;

/**
 * A cursor over records, each with a key and a payload. In a page, a record is stored as the two
 * lengths, as ints, followed by the key and the payload.
 */
public abstract class RecordCursor extends RowCursor {
  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  protected final Slice key = new Slice();
  protected final Slice payload = new Slice();

  public final Slice key() {
    return key;
  }

  public final Slice payload() {
    return payload;
  }

  protected final void copyPosition(RecordCursor other) {
    key.set(other.key.bytes(), other.key.from(), other.key.length());
    payload.set(other.payload.bytes(), other.payload.from(), other.payload.length());
  }

  /** Moves to the record at {@code offset} of a page, and returns the offset of the next. */
  @CanIgnoreReturnValue
  protected final int moveTo(byte[] page, int offset) {
    key.set(page, keyOffset(offset), keyLength(page, offset));
    payload.set(page, key.from() + key.length(), ByteArrays.getInt(page, offset + Integer.BYTES));
    return payload.from() + payload.length();
  }

  public static int keyOffset(int recordOffset) {
    return recordOffset + HEADER_BYTES;
  }

  public static int keyLength(byte[] page, int recordOffset) {
    return ByteArrays.getInt(page, recordOffset);
  }

  public static Bytes keyOf(byte[] page, int recordOffset) {
    int from = keyOffset(recordOffset);
    return Bytes.copyOf(page, from, from + keyLength(page, recordOffset));
  }

  public static int length(byte[] page, int recordOffset) {
    return HEADER_BYTES
        + keyLength(page, recordOffset)
        + ByteArrays.getInt(page, recordOffset + Integer.BYTES);
  }

  public static void append(ByteArrayBuilder page, Slice key, Slice payload) {
    int at = page.extend(HEADER_BYTES + key.length() + payload.length());
    byte[] bytes = page.bytes();
    ByteArrays.putLong(bytes, at, (long) payload.length() << Integer.SIZE | key.length());
    System.arraycopy(key.bytes(), key.from(), bytes, keyOffset(at), key.length());
    System.arraycopy(
        payload.bytes(), payload.from(), bytes, keyOffset(at) + key.length(), payload.length());
  }
}
