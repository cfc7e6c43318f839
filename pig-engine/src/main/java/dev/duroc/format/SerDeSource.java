package dev.duroc.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.DurocException;

/** The lines of a file, as one of Hive's SerDes splits them. */
final class SerDeSource implements RecordSource {
  private final RecordScanner lines;
  private final FileFormat.SerDe format;
  private final FieldPacker packer;

  SerDeSource(FileRange range, FileFormat.SerDe format, ScanContext context) {
    this.lines = new RecordScanner(range, new FileFormat.Lines(), 0, context);
    this.format = format;
    this.packer = new FieldPacker(format.nullText());
  }

  @Override
  public boolean next() {
    if (!lines.next()) {
      return false;
    }
    FieldOffsets line = lines.fields;
    try {
      packer.pack(
          format
              .splitter()
              .split(new String(line.bytes, line.start(0), line.end(0) - line.start(0), UTF_8)));
    } catch (DurocException e) {
      throw e.withNote("it is at " + where());
    }
    return true;
  }

  @Override
  public FieldOffsets fields() {
    return packer.fields;
  }

  @Override
  public String where() {
    return lines.where();
  }

  @Override
  public void close() {
    lines.close();
  }
}
