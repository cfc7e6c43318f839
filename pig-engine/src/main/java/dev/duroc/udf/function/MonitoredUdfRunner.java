package dev.duroc.udf.function;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.duroc.udf.convert.SchemaConverter;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.pig.EvalFunc;
import org.apache.pig.PigWarning;
import org.apache.pig.builtin.MonitoredUDF;
import org.apache.pig.data.DataType;
import org.apache.pig.data.Tuple;
import org.jspecify.annotations.Nullable;

/** Runs a {@code @MonitoredUDF}: a call that fails or runs out of time gives the default value. */
final class MonitoredUdfRunner {
  private final EvalFunc<?> function;
  private final MonitoredUDF terms;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("duroc-monitored").build());

  MonitoredUdfRunner(EvalFunc<?> function, MonitoredUDF terms) {
    this.function = function;
    this.terms = terms;
  }

  @Nullable Object exec(Tuple input) throws InterruptedException, ReflectiveOperationException {
    Future<?> result = thread.submit(() -> function.exec(input));
    try {
      return result.get(terms.duration(), terms.timeUnit());
    } catch (TimeoutException e) {
      result.cancel(true);
      return giveUp("handleTimeout", e, "it ran out of time");
    } catch (ExecutionException e) {
      return giveUp("handleError", e, String.valueOf(e.getCause()));
    }
  }

  private @Nullable Object giveUp(String handler, Exception cause, String why)
      throws ReflectiveOperationException {
    function.warn(why + ", so its default value was used", PigWarning.UDF_WARNING_1);
    terms
        .errorCallback()
        .getMethod(handler, EvalFunc.class, Exception.class)
        .invoke(null, function, cause);
    List<?> defaults =
        switch (SchemaConverter.kindOf(DataType.findType(function.getReturnType()))) {
          case INT -> Ints.asList(terms.intDefault());
          case LONG -> Longs.asList(terms.longDefault());
          case FLOAT -> Floats.asList(terms.floatDefault());
          case DOUBLE -> Doubles.asList(terms.doubleDefault());
          case CHARARRAY -> List.of(terms.stringDefault());
          default -> List.of();
        };
    return defaults.isEmpty() ? null : defaults.get(0);
  }

  void close() {
    thread.shutdownNow();
  }
}
