package dev.duroc.compare;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.engine.QueryExecution;
import dev.duroc.storage.fs.InputFiles;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;

/**
 * One of the two scripts or queries being compared.
 *
 * @param files the files that the plan may read
 * @param engine starts an execution of plans over the given files, with this side's access rights
 */
public record ComparedPlan(
    RelNode plan, InputFiles files, BiFunction<List<RelNode>, InputFiles, QueryExecution> engine) {
  List<FileScan> scans() {
    return ImmutableList.copyOf(Iterables.filter(PlanWalker.nodes(plan), FileScan.class));
  }

  QueryExecution start(List<RelNode> plans) {
    return engine.apply(plans, files);
  }
}
