package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The translation of a query, in a folder beside copies of the files that it reads. */
record Translated(Path folder, String script) {
  /** Translates a query. The script stores its rows and then prints them. */
  static Translated of(String sql, String style, Path data, Path folder) throws IOException {
    Files.createDirectories(folder);
    Outcome script =
        Outcome.of(
            folder,
            "translate",
            "--data",
            data.toString(),
            "--style",
            style,
            "--store",
            "out",
            "-e",
            sql);
    assertThat(script.errors()).as(sql).isEmpty();
    try (Stream<Path> files = Files.list(data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (script.out().contains("'" + file.getFileName() + "'")) {
          Files.copy(file, folder.resolve(file.getFileName()));
        }
      }
    }
    Files.writeString(folder.resolve("script.pig"), script.out() + "cat out\n");
    return new Translated(folder, script.out());
  }

  /** The rows when Duroc runs the script, which must give it nothing to warn of. */
  Outcome onDuroc() throws IOException {
    Outcome outcome = Outcome.of(folder, "script.pig");
    assertThat(outcome.errors()).as(script).isEmpty();
    PathUtils.deleteDirectory(folder.resolve("out"));
    return new Outcome(outcome.status(), withSqlDates(outcome.out()), "");
  }

  /** The rows, once {@link ApachePig} has run the folder. */
  Outcome onPig() throws IOException {
    Path error = folder.resolve("pig.error");
    assertThat(Files.exists(error) ? Files.readString(error) : "").as(script).isEmpty();
    return new Outcome(0, withSqlDates(Files.readString(folder.resolve("pig.out"))), "");
  }

  /** Pig has no dates, so they are datetimes, which it writes in ISO's way. */
  private static String withSqlDates(String rows) {
    return rows.replace("T00:00:00.000Z", "").replaceAll("(\\d)T([\\d:]{8})\\.000Z", "$1 $2");
  }
}
