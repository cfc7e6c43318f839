package dev.duroc.spark.executor;

import com.google.common.base.Suppliers;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.memory.MemoryBudget;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;

/** How much memory the engine may use in an executor. */
public final class ExecutorMemory {
  private static final String SETTING = "spark.duroc.memory";

  /** Spark's own buffers have the rest, beside what any JVM needs. */
  private static final double SHARE_OF_HEAP = 0.4;

  /** A guess at the cores of an executor that takes all that its machine has. */
  private static final int USUAL_CORES = 4;

  private static final Supplier<MemoryBudget> HERE =
      Suppliers.memoize(
          () ->
              of(
                  Runtime.getRuntime().maxMemory(),
                  SparkEnv.get().conf(),
                  Runtime.getRuntime().availableProcessors()));

  private ExecutorMemory() {}

  /** The one that all tasks in this JVM share. */
  static MemoryBudget here() {
    return HERE.get();
  }

  /** What the driver can expect an executor's to be. */
  public static MemoryBudget expected(SparkContext context) {
    SparkConf conf = context.getConf();
    return context.isLocal()
        ? here()
        : of(conf.getSizeAsMb("spark.executor.memory", "1g") << 20, conf, USUAL_CORES);
  }

  private static MemoryBudget of(long heap, SparkConf conf, int cores) {
    return new MemoryBudget(bytesOf(heap, conf), conf.getInt("spark.executor.cores", cores));
  }

  private static long bytesOf(long heap, SparkConf conf) {
    try {
      return conf.getSizeAsBytes(SETTING, (long) (heap * SHARE_OF_HEAP));
    } catch (NumberFormatException e) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "`" + SETTING + "` is not a size")
          .because("it is `" + conf.get(SETTING) + "`")
          .fix("write a whole number and a unit, as in `1500m` or `4g`")
          .toException();
    }
  }
}
