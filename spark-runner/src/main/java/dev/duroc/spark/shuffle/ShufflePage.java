package dev.duroc.spark.shuffle;

import com.google.common.collect.Iterators;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.Partitioner;
import scala.Tuple2;

/**
 * A page on its way. To Spark it is a pair of arrays.
 *
 * @param target the task that a shuffle takes it to
 * @param writer the place of the task that wrote it, among those that wrote its exchange
 * @param number its place among that task's pages
 */
@SuppressWarnings("ArrayRecordComponent")
public record ShufflePage(int target, int writer, int number, int lane, byte[] page) {
  /** The lane of a task's first parcel, which holds its report and no records. */
  public static final int REPORT = -1;

  /** A parcel as its writer keeps it. */
  public ShufflePage(int lane, byte[] page) {
    this(0, 0, 0, lane, page);
  }

  static ShufflePage of(Tuple2<int[], byte[]> pair) {
    int[] label = pair._1();
    return new ShufflePage(label[0], label[1], label[2], label[3], pair._2());
  }

  Tuple2<int[], byte[]> toPair() {
    return new Tuple2<>(new int[] {target, writer, number, lane}, page);
  }

  /** The same page, or a part of it, addressed to a task. */
  ShufflePage to(int task, byte[] content) {
    return new ShufflePage(task, writer, number, lane, content);
  }

  /** The pages of one writer's partition, each marked with where it belongs. */
  public static Iterator<ShufflePage> from(int writer, Iterator<ShufflePage> kept) {
    AtomicInteger count = new AtomicInteger();
    return Iterators.transform(
        Iterators.filter(kept, it -> it.lane != REPORT),
        it -> new ShufflePage(0, writer, count.getAndIncrement(), it.lane, it.page));
  }

  /** Sends each parcel to its target. */
  static final class ByTarget extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int targets;

    ByTarget(int targets) {
      this.targets = targets;
    }

    @Override
    public int numPartitions() {
      return targets;
    }

    @Override
    public int getPartition(Object label) {
      return ((int[]) label)[0];
    }
  }
}
