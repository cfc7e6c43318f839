package dev.duroc.format.parquet;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.RandomAccessInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageType;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Decodes a struct, a list or a map, which the library assembles from the levels of its leaves. */
final class NestedColumnDecoder implements ColumnDecoder {
  private final ParquetColumn column;
  private final MessageType schema;
  private final ColumnIOFactory assemblers;
  private final List<PageStream> leaves;
  private final ColumnVector vector;
  private @Nullable RecordReader<Boolean> records;
  private int row;

  NestedColumnDecoder(ParquetColumn column, @Nullable String createdBy, RandomAccessInput input) {
    this.column = column;
    this.schema = new MessageType("row", column.field());
    this.assemblers = new ColumnIOFactory(createdBy);
    this.leaves = schema.getPaths().stream().map(path -> new PageStream(input)).toList();
    this.vector =
        new ColumnVector(ParquetSchemaReader.typeInGroup(column), ColumnVector.BATCH_ROWS);
  }

  @Override
  public void start(List<ColumnChunkMetaData> chunks, long rows) throws IOException {
    Map<ColumnDescriptor, PageReader> readers = new HashMap<>();
    for (ColumnDescriptor leaf : schema.getColumns()) {
      readers.put(leaf, new LeafPages(leaves.get(readers.size()), chunks.get(readers.size())));
    }
    GroupConverter root =
        ParquetSchemaReader.group(
            List.of(column),
            values -> vector.set(row, ParquetSchemaReader.valueInGroup(column, values[0])));
    records =
        assemblers
            .getColumnIO(schema)
            .getRecordReader(
                new PageReadStore() {
                  @Override
                  public PageReader getPageReader(ColumnDescriptor leaf) {
                    return requireNonNull(readers.get(leaf));
                  }

                  @Override
                  public long getRowCount() {
                    return rows;
                  }
                },
                new RecordMaterializer<>() {
                  @Override
                  public Boolean getCurrentRecord() {
                    return true;
                  }

                  @Override
                  public GroupConverter getRootConverter() {
                    return root;
                  }
                });
  }

  @Override
  public int available() {
    return ColumnVector.BATCH_ROWS;
  }

  @Override
  public void decode(int rows) {
    for (row = 0; row < rows; row++) {
      requireNonNull(records).read();
    }
  }

  @Override
  public ColumnVector vector() {
    return vector;
  }

  /** The pages of one leaf, in the library's form. */
  private static final class LeafPages implements PageReader {
    private final PageStream pages;
    private final long values;
    private @Nullable DictionaryPage dictionary;
    private boolean atDataPage;

    LeafPages(PageStream pages, ColumnChunkMetaData chunk) throws IOException {
      this.pages = pages;
      this.values = chunk.getValueCount();
      pages.start(chunk);
      pages.next();
      atDataPage = pages.header().getType() != PageType.DICTIONARY_PAGE;
      if (!atDataPage) {
        int count = pages.header().getDictionary_page_header().getNum_values();
        checkArgument(count >= 0 && count <= pages.size(), "a dictionary claims %s values", count);
        dictionary =
            new DictionaryPage(
                BytesInput.from(pages.copy(), 0, pages.size()), count, Encoding.PLAIN);
      }
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
      return dictionary;
    }

    @Override
    public long getTotalValueCount() {
      return values;
    }

    @Override
    public DataPage readPage() {
      try {
        while (!atDataPage || valueCount() == 0) {
          pages.next();
          atDataPage = true;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      atDataPage = false;
      byte[] bytes = pages.copy();
      if (pages.header().getType() == PageType.DATA_PAGE) {
        DataPageHeader page = pages.header().getData_page_header();
        return new DataPageV1(
            BytesInput.from(bytes, 0, pages.size()),
            page.getNum_values(),
            pages.size(),
            null,
            PageStream.encoding(page.getRepetition_level_encoding()),
            PageStream.encoding(page.getDefinition_level_encoding()),
            PageStream.encoding(page.getEncoding()));
      }
      DataPageHeaderV2 page = pages.header().getData_page_header_v2();
      int repetitions = page.getRepetition_levels_byte_length();
      int levels = repetitions + page.getDefinition_levels_byte_length();
      return DataPageV2.uncompressed(
          page.getNum_rows(),
          page.getNum_nulls(),
          page.getNum_values(),
          BytesInput.from(bytes, 0, repetitions),
          BytesInput.from(bytes, repetitions, levels - repetitions),
          PageStream.encoding(page.getEncoding()),
          BytesInput.from(bytes, levels, pages.size() - levels),
          null);
    }

    private int valueCount() {
      return pages.header().getType() == PageType.DATA_PAGE
          ? pages.header().getData_page_header().getNum_values()
          : pages.header().getData_page_header_v2().getNum_values();
    }
  }
}
