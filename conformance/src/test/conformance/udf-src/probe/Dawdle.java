package probe;

import java.io.IOException;
import org.apache.pig.EvalFunc;
import org.apache.pig.builtin.MonitoredUDF;
import org.apache.pig.data.Tuple;

/** Sleeps for as many milliseconds as it is told, unless its time runs out. */
@MonitoredUDF(timeUnit = java.util.concurrent.TimeUnit.SECONDS, duration = 1, intDefault = -1)
public class Dawdle extends EvalFunc<Integer> {
  @Override
  public Integer exec(Tuple input) throws IOException {
    try {
      Thread.sleep((Integer) input.get(0));
    } catch (InterruptedException e) {
      return null;
    }
    return (Integer) input.get(0);
  }
}
