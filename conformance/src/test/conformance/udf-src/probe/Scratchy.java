package probe;

import java.io.File;
import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;
import org.apache.pig.impl.util.UDFContext;

/** Returns its argument by way of a static buffer, and notes in a file that it has finished. */
public class Scratchy extends EvalFunc<String> {
  private static final StringBuilder BUFFER = new StringBuilder();

  @Override
  public String exec(Tuple input) throws IOException {
    BUFFER.setLength(0);
    return BUFFER.append(input.get(0)).toString();
  }

  @Override
  public void finish() {
    String path = UDFContext.getUDFContext().getJobConf().get("probe.finished");
    if (path != null && !new File(path).mkdir()) {
      throw new IllegalStateException("finished twice");
    }
  }
}
