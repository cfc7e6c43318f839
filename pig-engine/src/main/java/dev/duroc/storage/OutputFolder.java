package dev.duroc.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import com.google.common.io.CharSource;
import com.google.common.io.MoreFiles;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a local folder of files for the user. No file in it is ever replaced. */
public final class OutputFolder {
  private OutputFolder() {}

  /** Writes {@code texts} under their names, and copies the named files of {@code data}. */
  public static void write(Path folder, Map<String, String> texts, Path data, List<String> copies)
      throws IOException {
    Map<Path, ByteSource> files = new LinkedHashMap<>();
    Path root = folder.toAbsolutePath().normalize();
    texts.forEach(
        (name, text) -> files.put(inside(root, name), CharSource.wrap(text).asByteSource(UTF_8)));
    for (String name : copies) {
      if (!Path.of(name).isAbsolute() && !name.contains(":")) {
        files.put(inside(root, name), MoreFiles.asByteSource(data.resolve(name)));
      }
    }
    for (Map.Entry<Path, ByteSource> file : files.entrySet()) {
      if (Files.exists(file.getKey())
          && !MoreFiles.asByteSource(file.getKey()).contentEquals(file.getValue())) {
        throw Diagnostic.error(
                ErrorCode.OUTPUT_EXISTS,
                "`" + folder.resolve(root.relativize(file.getKey())) + "` already exists")
            .because("it has other contents, and nothing was written")
            .fix("name a new folder, or remove that file")
            .toException();
      }
    }
    for (Map.Entry<Path, ByteSource> file : files.entrySet()) {
      if (Files.notExists(file.getKey())) {
        MoreFiles.createParentDirectories(file.getKey());
        file.getValue().copyTo(MoreFiles.asByteSink(file.getKey(), StandardOpenOption.CREATE_NEW));
      }
    }
  }

  private static Path inside(Path root, String name) {
    Path file = root.resolve(name).normalize();
    if (!file.startsWith(root)) {
      throw Diagnostic.error(ErrorCode.FORBIDDEN, "`" + name + "` would be outside the folder")
          .fix("give the table a name or a LOCATION inside the data directory")
          .toException();
    }
    return file;
  }
}
