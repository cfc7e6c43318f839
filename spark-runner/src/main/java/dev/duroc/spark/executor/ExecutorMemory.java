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

  /** The rest is for Spark's own buffers and the JVM's overhead. */
  private static final double SHARE_OF_HEAP = 0.4;

  /** The assumed core count of an executor that uses all its machine's cores. */
  private static final int DEFAULT_CORES = 4;

  private static final Supplier<MemoryBudget> LOCAL =
      Suppliers.memoize(
          () ->
              of(
                  Runtime.getRuntime().maxMemory(),
                  SparkEnv.get().conf(),
                  Runtime.getRuntime().availableProcessors()));

  private ExecutorMemory() {}

  /** The budget that all tasks in this JVM share. */
  static MemoryBudget local() {
    return LOCAL.get();
  }

  /** The budget that the driver can expect an executor to have. */
  public static MemoryBudget expected(SparkContext context) {
    SparkConf conf = context.getConf();
    return context.isLocal()
        ? local()
        : of(conf.getSizeAsMb("spark.executor.memory", "1g") << 20, conf, DEFAULT_CORES);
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
          .fix("write an integer and a unit, as in `1500m` or `4g`")
          .toException();
    }
  }
}
