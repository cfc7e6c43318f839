package dev.duroc.session.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.fs.FilePath;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes the files in which {@code PigStorage('…', '-schema')} describes the stored data. */
final class PigSchemaWriter {
  private static final String HEADER = ".pig_header";

  private PigSchemaWriter() {}

  static void write(Schema schema, byte delimiter, StagedOutput output, FilePath folder)
      throws IOException {
    try (OutputStream json = output.createFile(folder.child(SchemaJson.FILE_NAME))) {
      json.write(SchemaJson.write(schema).getBytes(UTF_8));
    }
    try (OutputStream header = new BufferedOutputStream(output.createFile(folder.child(HEADER)))) {
      for (int i = 0; i < schema.size(); i++) {
        header.write(requireNonNullElse(schema.get(i).name(), "$" + i).getBytes(UTF_8));
        header.write(i + 1 < schema.size() ? delimiter : '\n');
      }
    }
  }
}
