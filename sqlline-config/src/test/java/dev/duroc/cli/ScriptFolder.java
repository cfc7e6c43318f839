package dev.duroc.cli;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder with a small table, in which a test runs {@code a.pig}. Its line 1 loads {@code e}. */
public abstract class ScriptFolder {
  private static final String LOAD =
      "e = LOAD 'emp.csv' USING PigStorage(',') AS (id:int, name:chararray, dno:int);\n";

  @TempDir public Path folder;

  @BeforeEach
  void writeData() throws IOException {
    write("emp.csv", "1,Ann,10\n2,Bo,20\n");
  }

  public void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  public Outcome run(String script, String... flags) throws IOException {
    write("a.pig", LOAD + script);
    return Outcome.of(folder, ObjectArrays.concat(flags, "a.pig"));
  }
}
