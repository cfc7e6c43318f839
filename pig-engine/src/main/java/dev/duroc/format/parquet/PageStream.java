package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.duroc.format.columnar.RandomAccessInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Reads and decompresses the pages of a column chunk, one at a time, so that memory does not grow
 * with the row group. Its buffers serve one chunk after another.
 */
final class PageStream {
  /** Decoders read whole words, and so up to this many bytes past a page's end. */
  static final int PADDING = Long.BYTES;

  private static final int READ_BYTES = 1 << 20;
  private static final int MAX_PAGE_BYTES = 1 << 30;

  /** A header is short, but some writers put two long values in it as statistics. */
  private static final int HEADER_BYTES = 64 << 10;

  private final RandomAccessInput input;
  private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
  private long uncompressedBytes;
  private long offset;
  private long end;

  private byte[] stored = {};
  private int position;
  private int limit;

  private PageHeader header = new PageHeader();
  private byte[] page = {};

  PageStream(RandomAccessInput input) {
    this.input = input;
  }

  void start(ColumnChunkMetaData chunk) throws IOException {
    input.checkRange(chunk.getStartingPos(), chunk.getTotalSize());
    codec = chunk.getCodec();
    uncompressedBytes = chunk.getTotalUncompressedSize();
    offset = chunk.getStartingPos();
    end = offset + chunk.getTotalSize();
    position = 0;
    limit = 0;
  }

  /** Moves to the next page of data or of a dictionary, which the chunk must have. */
  void next() throws IOException {
    do {
      readHeader();
      int length = header.getCompressed_page_size();
      checkArgument(
          length >= 0
              && size() >= 0
              && size() <= Math.min(MAX_PAGE_BYTES, Math.max(READ_BYTES, uncompressedBytes)),
          "a page claims an impossible size");
      // Early writers left the header of the dictionary out of the chunk's size.
      end = Math.max(end, offset - (limit - position) + length);
      input.checkRange(end, 0);
      buffer(length);
      checkCrc(length);
      decompress(length);
      position += length;
    } while (header.getType() == PageType.INDEX_PAGE);
  }

  PageHeader header() {
    return header;
  }

  /** The page's content, from offset 0. It is overwritten by the next page. */
  byte[] bytes() {
    return page;
  }

  int size() {
    return header.getUncompressed_page_size();
  }

  /** A copy of the page's content, with the same padding. */
  byte[] copy() {
    return Arrays.copyOf(page, size() + PADDING);
  }

  static org.apache.parquet.column.Encoding encoding(Encoding stored) {
    return org.apache.parquet.column.Encoding.valueOf(
        requireNonNull(stored, "a page has an unknown encoding").name());
  }

  private void readHeader() throws IOException {
    for (long wanted = HEADER_BYTES; ; wanted *= 16) {
      buffer((int) Math.min(wanted, limit - position + end - offset));
      ByteArrayInputStream bytes = new ByteArrayInputStream(stored, position, limit - position);
      try {
        header = Util.readPageHeader(bytes);
        position = limit - bytes.available();
        return;
      } catch (IOException e) {
        if (bytes.available() > 0 || offset == end || wanted > READ_BYTES) {
          throw new IOException("the header of a page is damaged", e);
        }
      }
    }
  }

  /** Ensures that some bytes are buffered, and reads ahead within the chunk. */
  private void buffer(int bytes) throws IOException {
    int held = limit - position;
    if (held < bytes) {
      int count = (int) Math.min(end - offset, Math.max(bytes - held, READ_BYTES));
      byte[] target = stored.length < held + count ? new byte[held + count + HEADER_BYTES] : stored;
      System.arraycopy(stored, position, target, 0, held);
      input.readFully(offset, target, held, count);
      stored = target;
      offset += count;
      position = 0;
      limit = held + count;
    }
  }

  private void checkCrc(int length) {
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(stored, position, length);
      checkArgument((int) crc.getValue() == header.getCrc(), "a page does not match its checksum");
    }
  }

  /** In version 2 of a page, the levels come first and are not compressed. */
  private void decompress(int length) throws IOException {
    int plain = codec == CompressionCodecName.UNCOMPRESSED ? length : 0;
    if (plain == 0 && header.getType() == PageType.DATA_PAGE_V2) {
      plain =
          header.getData_page_header_v2().isIs_compressed()
              ? header.getData_page_header_v2().getRepetition_levels_byte_length()
                  + header.getData_page_header_v2().getDefinition_levels_byte_length()
              : length;
    }
    if (page.length < size() + PADDING) {
      page = new byte[size() + size() / Byte.SIZE + PADDING];
    }
    System.arraycopy(stored, position, page, 0, plain);
    int made =
        plain == length
            ? 0
            : PageCodecs.decompress(
                codec, stored, position + plain, length - plain, page, plain, size() - plain);
    checkArgument(plain + made == size(), "a page does not have the size that it claims");
  }
}
