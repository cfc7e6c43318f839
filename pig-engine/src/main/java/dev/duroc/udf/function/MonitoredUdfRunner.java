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

/** Runs a {@code @MonitoredUDF}: a call that fails or times out returns the default value. */
final class MonitoredUdfRunner {
  private final EvalFunc<?> function;
  private final MonitoredUDF annotation;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("duroc-monitored").build());

  MonitoredUdfRunner(EvalFunc<?> function, MonitoredUDF annotation) {
    this.function = function;
    this.annotation = annotation;
  }

  @Nullable Object exec(Tuple input) throws InterruptedException, ReflectiveOperationException {
    Future<?> result = thread.submit(() -> function.exec(input));
    try {
      return result.get(annotation.duration(), annotation.timeUnit());
    } catch (TimeoutException e) {
      result.cancel(true);
      return fallBackToDefault("handleTimeout", e, "it ran out of time");
    } catch (ExecutionException e) {
      return fallBackToDefault("handleError", e, String.valueOf(e.getCause()));
    }
  }

  private @Nullable Object fallBackToDefault(String handler, Exception cause, String why)
      throws ReflectiveOperationException {
    function.warn(why + ", so its default value was used", PigWarning.UDF_WARNING_1);
    annotation
        .errorCallback()
        .getMethod(handler, EvalFunc.class, Exception.class)
        .invoke(null, function, cause);
    List<?> defaults =
        switch (SchemaConverter.kindOf(DataType.findType(function.getReturnType()))) {
          case INT -> Ints.asList(annotation.intDefault());
          case LONG -> Longs.asList(annotation.longDefault());
          case FLOAT -> Floats.asList(annotation.floatDefault());
          case DOUBLE -> Doubles.asList(annotation.doubleDefault());
          case CHARARRAY -> List.of(annotation.stringDefault());
          default -> List.of();
        };
    return defaults.isEmpty() ? null : defaults.get(0);
  }

  void close() {
    thread.shutdownNow();
  }
}
