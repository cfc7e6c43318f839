package dev.duroc.hdfs;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pig.FilterFunc;
import org.apache.pig.data.Tuple;
import org.junit.jupiter.api.function.Executable;

/** Passes every row. The first one that it sees sets off a fault, which so comes in mid-read. */
public final class FaultInjector extends FilterFunc {
  static final AtomicReference<Executable> FAULT = new AtomicReference<>();

  @Override
  public Boolean exec(Tuple row) throws IOException {
    Executable fault = FAULT.getAndSet(null);
    try {
      if (fault != null) {
        fault.execute();
      }
      return true;
    } catch (Throwable e) {
      throw new IOException(e);
    }
  }
}
