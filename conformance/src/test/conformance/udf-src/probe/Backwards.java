package probe;

import org.apache.pig.ComparisonFunc;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;

/** Sorts keys in descending order. */
public class Backwards extends ComparisonFunc {
  @Override
  public int compare(Tuple left, Tuple right) {
    return DataType.compare(right, left);
  }
}
