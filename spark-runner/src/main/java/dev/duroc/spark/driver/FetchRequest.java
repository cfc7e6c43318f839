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
 * The driver's request for a task's pages: the first one after those {@code skipped}, and then more
 * until those total {@code bytes}.
 */
record FetchRequest(int skipped, long bytes)
    implements Function1<scala.collection.Iterator<Tuple2<int[], byte[]>>, List<byte[]>>,
        Serializable {
  @Override
  public List<byte[]> apply(scala.collection.Iterator<Tuple2<int[], byte[]>> pairs) {
    Iterator<ShufflePage> pages = StageRdd.pages(pairs);
    Iterators.advance(pages, skipped);
    List<byte[]> taken = new ArrayList<>();
    taken.add(pages.next().page());
    for (long size = 0; size < bytes && pages.hasNext(); ) {
      taken.add(pages.next().page());
      size += Util.last(taken).length;
    }
    return taken;
  }
}
