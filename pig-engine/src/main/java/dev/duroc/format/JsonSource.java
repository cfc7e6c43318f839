package dev.duroc.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileFormat;
import dev.duroc.catalog.sniffer.TypeInference;
import dev.duroc.records.JsonRecordReader;
import dev.duroc.value.JsonSyntax;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects as records, with a field for each of the table's keys. If there is one object
 * per line, the byte scanner finds the lines, so that the file can be split among tasks.
 */
final class JsonSource implements RecordSource {
  private final FileRange range;
  private final FileFormat.Json format;
  private final ScanContext context;
  private final Map<String, Integer> positions;
  private final List<@Nullable String> values;
  private final boolean[] unquoted;
  private final boolean[] json;
  private final FieldPacker fieldPacker = new FieldPacker("");
  private final @Nullable RecordScanner lines;
  private @Nullable JsonRecordReader objects;

  JsonSource(FileRange range, FileFormat.Json format, int fieldsWanted, ScanContext context) {
    this.range = range;
    this.format = format;
    this.context = context;
    this.positions = new HashMap<>();
    format.keys().forEach(key -> positions.put(key, positions.size()));
    this.values = Arrays.asList(new String[Math.min(fieldsWanted, positions.size())]);
    this.unquoted = new boolean[positions.size()];
    format.unquotedFields().forEach(position -> unquoted[position] = true);
    this.json = new boolean[positions.size()];
    format.jsonFields().forEach(position -> json[position] = true);
    this.lines =
        FileSplitter.isSeekable(format, range.rowRange())
            ? new RecordScanner(range, new FileFormat.Lines(), 0, context)
            : null;
  }

  @Override
  public boolean next() {
    try {
      while (objects == null || !objects.next()) {
        if (!openMore()) {
          return false;
        }
      }
      read(objects);
      return true;
    } catch (JsonProcessingException e) {
      throw JsonRecordReader.malformed(where(), e).toException();
    } catch (IOException e) {
      throw ScanErrors.unreadable(range, e, format.sniffResult().options(), context);
    }
  }

  /**
   * Opens a reader on the next line or, if the file is not read by lines, once on the whole file.
   */
  private boolean openMore() throws IOException {
    if (lines == null && objects == null) {
      objects = new JsonRecordReader(range.openText(context));
      return true;
    } else if (lines == null || !lines.next()) {
      return false;
    }
    closeObjects();
    objects =
        new JsonRecordReader(lines.fields.bytes, lines.fields.recordStart, lines.fields.ends[0]);
    return true;
  }

  private void read(JsonRecordReader object) throws IOException {
    context.checkCancelled();
    Collections.fill(values, null);
    for (String key; (key = object.nextKey()) != null; ) {
      int position = position(key);
      if (position < values.size()) {
        String value = object.value();
        if (unquoted[position]
            && value != null
            && object.isString()
            && !TypeInference.meansNull(value)) {
          throw ScanErrors.stringAmongValues(where(), key);
        }
        values.set(
            position,
            value != null && json[position] && object.isString() ? JsonSyntax.quote(value) : value);
      }
    }
    fieldPacker.pack(values);
  }

  /**
   * Returns the field position of a key. A declared table matches keys case-insensitively and
   * ignores unknown keys.
   */
  private int position(String key) {
    Integer position = positions.get(key);
    if (position != null) {
      return position;
    } else if (format.rejectsUnknownKeys()) {
      throw ScanErrors.newKey(where(), key);
    }
    int ignoringCase = Iterables.indexOf(format.keys(), key::equalsIgnoreCase);
    return ignoringCase < 0 ? Integer.MAX_VALUE : ignoringCase;
  }

  @Override
  public FieldOffsets fields() {
    return fieldPacker.fields;
  }

  @Override
  public String where() {
    return lines != null
        ? lines.where()
        : range.file().name()
            + ":"
            + (range.rowRange().linesAbove() + requireNonNull(objects).line());
  }

  @Override
  public void close() {
    try (lines) {
      closeObjects();
    } catch (IOException e) {
      throw ScanErrors.unreadable(range, e, format.sniffResult().options(), context);
    }
  }

  private void closeObjects() throws IOException {
    if (objects != null) {
      objects.close();
    }
  }
}
