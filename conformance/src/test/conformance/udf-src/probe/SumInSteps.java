package probe;

import java.io.IOException;
import org.apache.pig.Algebraic;
import org.apache.pig.EvalFunc;
import org.apache.pig.data.DataBag;
import org.apache.pig.data.Tuple;
import org.apache.pig.data.TupleFactory;

/** Sums a bag and multiplies by its argument. It fails unless it is used as an Algebraic. */
public class SumInSteps extends EvalFunc<Long> implements Algebraic {
  public SumInSteps(String factor) {}

  @Override
  public Long exec(Tuple input) throws IOException {
    throw new IOException("not used in steps");
  }

  @Override
  public String getInitial() {
    return Add.class.getName();
  }

  @Override
  public String getIntermed() {
    return Add.class.getName();
  }

  @Override
  public String getFinal() {
    return Scale.class.getName();
  }

  static long sum(Tuple input) throws IOException {
    long sum = 0;
    for (Tuple tuple : (DataBag) input.get(0)) {
      sum += tuple.get(0) == null ? 0 : ((Number) tuple.get(0)).longValue();
    }
    return sum;
  }

  public static class Add extends EvalFunc<Tuple> {
    public Add() {}

    public Add(String factor) {}

    @Override
    public Tuple exec(Tuple input) throws IOException {
      return TupleFactory.getInstance().newTuple((Object) sum(input));
    }
  }

  public static class Scale extends EvalFunc<Long> {
    private final String factor;

    public Scale() {
      this("1");
    }

    public Scale(String factor) {
      this.factor = factor;
    }

    @Override
    public Long exec(Tuple input) throws IOException {
      return sum(input) * Long.parseLong(factor);
    }
  }
}
