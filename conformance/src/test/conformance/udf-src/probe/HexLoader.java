package probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.pig.LoadCaster;
import org.apache.pig.builtin.PigStorage;
import org.apache.pig.builtin.Utf8StorageConverter;

/** Reads fields between tabs, in which an int is written in hexadecimal. */
public class HexLoader extends PigStorage {
  @Override
  public LoadCaster getLoadCaster() {
    return new Hex();
  }

  public static class Hex extends Utf8StorageConverter {
    @Override
    public Integer bytesToInteger(byte[] bytes) {
      return Integer.valueOf(new String(bytes, UTF_8), 16);
    }
  }
}
