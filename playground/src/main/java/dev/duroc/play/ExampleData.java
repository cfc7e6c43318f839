package dev.duroc.play;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.local.TempDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A private folder that holds the example tables and the files dropped on the page. */
final class ExampleData implements AutoCloseable {
  private static final List<String> FARM =
      List.of("schema.sql", "pigs.csv", "pens.csv", "meals.tsv");
  private static final Pattern TABLE_FILE =
      Pattern.compile("(?i)[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N} _().&+-]{0,80}\\.(csv|tsv|txt|jsonl)");
  private static final long MAX_BYTES = 256 << 20;

  private final TempDirectory folder;
  private final List<Exercise> exercises;
  private long bytes;

  ExampleData() throws IOException {
    exercises = Exercise.in(new String(bundled("homework/exercises.sql"), UTF_8));
    folder = new TempDirectory();
    for (String name : FARM) {
      folder.write(name, bundled("farm/" + name));
    }
  }

  private static byte[] bundled(String name) throws IOException {
    return Resources.toByteArray(Resources.getResource(ExampleData.class, "examples/" + name));
  }

  Path folder() {
    return folder.path().toLocal();
  }

  List<Exercise> exercises() {
    return exercises;
  }

  /** Adds a table, or replaces one that was added earlier. */
  synchronized void add(String name, byte[] content) throws IOException {
    if (!TABLE_FILE.matcher(name).matches()
        || FARM.stream().anyMatch(own -> stem(own).equalsIgnoreCase(stem(name)))) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "a table cannot be made of a file named `" + name + "`")
          .fix("give it a plain name that no example has, ending in .csv, .tsv, .txt or .jsonl")
          .toException();
    } else if (bytes + content.length > MAX_BYTES) {
      throw Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the dropped files come to more than 256 MB")
          .fix("start `duroc play --data` on their folder")
          .toException();
    }
    bytes += content.length;
    folder.write(name, content);
  }

  private static String stem(String name) {
    return MoreFiles.getNameWithoutExtension(Path.of(name));
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
