package dev.duroc.spark.driver;

import com.google.common.collect.Iterators;
import dev.duroc.spark.shuffle.ShufflePage;
import dev.duroc.spark.shuffle.StageRdd;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.util.Util;
import scala.Function1;
import scala.Tuple2;

/**
 * What the driver asks of a task: the first of its parcels that is not {@code skipped}, and more
 * until those have so many {@code bytes}.
 */
record FetchRequest(int skipped, long bytes)
    implements Function1<scala.collection.Iterator<Tuple2<int[], byte[]>>, List<byte[]>>,
        Serializable {
  @Override
  public List<byte[]> apply(scala.collection.Iterator<Tuple2<int[], byte[]>> pairs) {
    Iterator<ShufflePage> parcels = StageRdd.parcels(pairs);
    Iterators.advance(parcels, skipped);
    List<byte[]> taken = new ArrayList<>();
    taken.add(parcels.next().page());
    for (long size = 0; size < bytes && parcels.hasNext(); ) {
      taken.add(parcels.next().page());
      size += Util.last(taken).length;
    }
    return taken;
  }
}
