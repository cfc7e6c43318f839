package dev.duroc.compare;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Subplans;
import dev.duroc.engine.Run;
import dev.duroc.storage.Inputs;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;

/**
 * One of the two scripts or queries that are compared.
 *
 * @param files the files that it may read
 * @param engine starts plans that read the given files, with the rights that this side has
 */
public record Side(RelNode plan, Inputs files, BiFunction<List<RelNode>, Inputs, Run> engine) {
  List<FileScan> scans() {
    return ImmutableList.copyOf(Iterables.filter(Subplans.nodes(plan), FileScan.class));
  }

  Run start(List<RelNode> plans) {
    return engine.apply(plans, files);
  }
}
