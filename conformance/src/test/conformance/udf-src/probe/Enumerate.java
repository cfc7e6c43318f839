package probe;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;

/** Appends its position to each tuple of a bag, in place, and returns the bag. */
public class Enumerate extends EvalFunc<DataBag> {
  @Override
  public DataBag exec(Tuple input) throws IOException {
    DataBag bag = (DataBag) input.get(0);
    int position = 0;
    for (Tuple tuple : bag) {
      tuple.append(++position);
    }
    return bag;
  }
}
