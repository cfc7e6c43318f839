import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Copies the page views as CSV, with all text in quotes. Usage: {@code QuotedCopy TSV CSV}. */
public final class QuotedCopy {
  private static final Set<Integer> NUMBERS = Set.of(0, 1, 3, 8, 9);

  public static void main(String[] args) throws IOException {
    try (BufferedReader in = Files.newBufferedReader(Path.of(args[0]));
        Writer out = Files.newBufferedWriter(Path.of(args[1]))) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] fields = line.split("\t", -1);
        for (int i = 0; i < fields.length; i++) {
          if (!NUMBERS.contains(i) && !fields[i].isEmpty()) {
            fields[i] = '"' + fields[i].replace("\"", "\"\"") + '"';
          }
        }
        out.append(String.join(",", fields)).append('\n');
      }
    }
  }
}
