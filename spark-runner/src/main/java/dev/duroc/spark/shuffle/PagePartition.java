package dev.duroc.spark.shuffle;

import org.apache.spark.rdd.RDD;
import scala.Tuple2;

/**
 * One partition of an RDD of parcels.
 *
 * @param weight roughly how many partitions a task that reads it has to carry as its lineage
 */
public record PagePartition(RDD<Tuple2<int[], byte[]>> rdd, int partition, int weight) {
  /** Whether its parcels come from a shuffle, and so say who wrote them. */
  boolean isShuffled() {
    return !(rdd instanceof StageRdd<?>);
  }
}
