package probe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** The first line of a file that it has cached or shipped. */
public class FirstLine extends EvalFunc<String> {
  private final String file;
  private final boolean cached;

  public FirstLine(String how, String file) {
    this.file = file;
    this.cached = how.equals("cache");
  }

  @Override
  public List<String> getCacheFiles() {
    return cached ? List.of(file + "#cached-lines") : null;
  }

  @Override
  public List<String> getShipFiles() {
    return cached ? null : List.of(file);
  }

  @Override
  public String exec(Tuple input) throws IOException {
    return Files.readAllLines(cached ? Path.of("cached-lines") : Path.of(file).getFileName())
        .get(0);
  }
}
