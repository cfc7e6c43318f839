package dev.duroc.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.value.RuntimeType;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueComparator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the part file for a key as Hadoop's default partitioner does, so that files match Pig's.
 */
public final class HadoopHashPartitioner {
  /** {@code (key, count)}: which of {@code count} partitions holds the key. */
  public static final JavaMethodOperator BY_HASH =
      JavaMethodOperator.of("PART_BY_HASH", HadoopHashPartitioner.class, "byHash").acceptingNulls();

  /**
   * {@code (number, total, count)}: which of {@code count} equal partitions holds the row with that
   * number.
   */
  public static final JavaMethodOperator BY_POSITION =
      JavaMethodOperator.of("PART_BY_POSITION", HadoopHashPartitioner.class, "byPosition");

  private HadoopHashPartitioner() {}

  public static int byHash(@Nullable Object key, Integer count) {
    return ((key == null ? 0 : writableHash(key)) & Integer.MAX_VALUE) % count;
  }

  public static int byPosition(long number, long total, int count) {
    return (int) ((number - 1) * count / total);
  }

  /** The hash code of the Writable in which Pig shuffles a key. */
  private static int writableHash(Object key) {
    return switch (RuntimeType.of(key)) {
      case BOOLEAN -> (Boolean) key ? 0 : 1;
      case LONG -> ((Long) key).intValue();
      case DOUBLE -> (int) Double.doubleToLongBits((Double) key);
      case TEXT -> Arrays.hashCode(((String) key).getBytes(UTF_8));
      case BYTES -> fieldHash(Tuple.of(key));
      default -> fieldHash(key);
    };
  }

  private static int fieldHash(Object field) {
    if (!(field instanceof Tuple tuple)) {
      return ValueComparator.hash(field);
    }
    int hash = 17;
    for (Object part : tuple.fields()) {
      hash = part == null ? hash : 31 * hash + fieldHash(part);
    }
    return hash;
  }
}
