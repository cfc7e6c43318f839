package probe;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.Accumulator;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;

/** The size of each batch that it is given. It fails unless it is used as an Accumulator. */
public class Batches extends EvalFunc<String> implements Accumulator<String> {
  private final List<Long> sizes = new ArrayList<>();

  @Override
  public String exec(Tuple input) throws IOException {
    throw new IOException("not used in batches");
  }

  @Override
  public void accumulate(Tuple input) throws IOException {
    sizes.add(((DataBag) input.get(0)).size());
  }

  @Override
  public String getValue() {
    return sizes.toString();
  }

  @Override
  public void cleanup() {
    sizes.clear();
  }
}
