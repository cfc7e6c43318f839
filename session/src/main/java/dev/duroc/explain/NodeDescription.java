package dev.duroc.explain;

import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.CoGroup;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.GroupKeySort;
import dev.duroc.algebra.PigStream;
import dev.duroc.algebra.RecursiveUnion;
import dev.duroc.algebra.SharedPlan;
import dev.duroc.optimize.WindowNode;
import dev.duroc.stage.RuntimeFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;

/**
 * A textual description of one plan node.
 *
 * @param head the part that the optimiser does not change, such as {@code aggregate by food}
 * @param detail the part that the optimiser may rewrite, such as the functions; may be empty
 */
record NodeDescription(String head, String detail) {
  private NodeDescription(String head) {
    this(head, "");
  }

  /** Describes a node. Returns empty for a node that only passes fields through. */
  static Optional<NodeDescription> of(RelNode node, FieldNamer names) {
    RexPrinter printer = names.printerFor(node);
    return node instanceof Project project
        ? ofProject(project, printer, names.of(node))
        : Optional.of(of(node, printer));
  }

  private static Optional<NodeDescription> ofProject(
      Project project, RexPrinter printer, List<String> names) {
    List<String> computed = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      String expression = printer.of(project.getProjects().get(i));
      String given = project.getRowType().getFieldNames().get(i);
      if (!isPassThrough(project.getProjects().get(i))
          && !printer.fields().contains(expression)
          && !printer.bags().containsValue(expression)) {
        computed.add(
            names.get(i).equals(given) && !given.equals(expression)
                ? expression + " AS " + given
                : expression);
      }
    }
    return computed.isEmpty()
        ? Optional.empty()
        : Optional.of(new NodeDescription("compute " + String.join(", ", computed)));
  }

  private static boolean isPassThrough(RexNode value) {
    return RexUtil.isReferenceOrAccess(value, /* allowCast= */ false)
        || (value.isA(SqlKind.ROW)
            && ((RexCall) value).getOperands().stream().allMatch(NodeDescription::isPassThrough));
  }

  private static NodeDescription of(RelNode node, RexPrinter printer) {
    if (node instanceof FileScan scan) {
      return new NodeDescription("read " + scan.location());
    } else if (node instanceof Values values) {
      int count = values.getTuples().size();
      return new NodeDescription(count + (count == 1 ? " constant row" : " constant rows"));
    } else if (node instanceof Filter filter) {
      return new NodeDescription("filter " + printer.of(filter.getCondition()));
    } else if (node instanceof Aggregate aggregate) {
      return new NodeDescription(
          "aggregate" + clause(" by ", printer.fields(aggregate.getGroupSet())),
          aggregate.getAggCallList().stream().map(printer::of).collect(joining(", ")));
    } else if (node instanceof Join join) {
      return of(join, printer);
    } else if (node instanceof Sort sort) {
      return of(sort, printer);
    } else if (node instanceof CoGroup group) {
      return new NodeDescription(
          "group into bags by " + printer.fields(Util.range(group.keyCount())));
    } else if (node instanceof GroupKeySort order) {
      return new NodeDescription("order groups by " + printer.fields(Util.range(order.keyCount())));
    } else if (node instanceof Flatten flatten) {
      return new NodeDescription("flatten " + printer.fields().get(flatten.field()));
    } else if (node instanceof SetOp set) {
      return new NodeDescription(set.kind.lowerName + (set.all ? " all" : ""));
    } else if (node instanceof WindowNode window) {
      return of(window, printer);
    } else if (node instanceof PigStream) {
      return new NodeDescription("stream through a command");
    } else if (node instanceof RecursiveUnion union) {
      return new NodeDescription(
          "repeat `" + union.nameSpan().text() + "` until a round adds no row");
    } else if (node instanceof RecursiveUnion.WorkingTable workingTable) {
      return new NodeDescription(
          (workingTable.allIterations() ? "all iterations of `" : "the last iteration of `")
              + workingTable.nameSpan().text()
              + "`");
    } else if (node instanceof Correlate) {
      return new NodeDescription("lateral join");
    } else if (node instanceof SharedPlan) {
      return new NodeDescription("read the materialised rows");
    } else if (node instanceof RuntimeFilter) {
      return new NodeDescription("drop the rows that cannot join");
    }
    return new NodeDescription(node.getRelTypeName());
  }

  private static NodeDescription of(Join join, RexPrinter printer) {
    RexNode condition = join.getCondition();
    String kind =
        switch (join.getJoinType()) {
          case INNER -> condition.isAlwaysTrue() ? "cross join" : "join";
          case LEFT_MARK -> "mark join";
          default -> join.getJoinType().lowerName + " join";
        };
    return new NodeDescription(
        kind + (condition.isAlwaysTrue() ? "" : " on " + printer.of(condition)));
  }

  private static NodeDescription of(Sort sort, RexPrinter printer) {
    String order = clause("sort by ", printer.order(sort.getCollation().getFieldCollations()));
    String skip = sort.offset == null ? "" : "skip " + printer.of(sort.offset);
    String limit = sort.fetch == null ? "" : "limit " + printer.of(sort.fetch);
    return new NodeDescription(
        Stream.of(order, skip, limit).filter(part -> !part.isEmpty()).collect(joining(", ")));
  }

  private static NodeDescription of(WindowNode window, RexPrinter printer) {
    return new NodeDescription(
        "window"
            + clause(" by ", printer.fields(window.partitionKeys()))
            + clause(" in order of ", printer.order(window.order())),
        window.calls().stream()
            .map(
                call ->
                    RexPrinter.nameOf(call.function())
                        + "("
                        + printer.fields(call.arguments())
                        + ")")
            .collect(joining(", ")));
  }

  private static String clause(String words, String subject) {
    return subject.isEmpty() ? "" : words + subject;
  }

  @Override
  public String toString() {
    return head + clause(": ", detail);
  }
}
