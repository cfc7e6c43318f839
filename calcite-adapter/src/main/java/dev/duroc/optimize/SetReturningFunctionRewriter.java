package dev.duroc.optimize;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.function.InternalOperators;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a projection with set-returning calls ({@link InternalOperators#EACH}) so that it
 * produces one row per element of their arrays.
 *
 * <pre>{@code
 * Project(id, EACH(a), EACH(b))   =>   Project(id, zipped.0, zipped.1)
 *                                        Flatten(zipped)
 *                                          Project(id, a, b, zipped=ZIP(a, b))
 * }</pre>
 */
public final class SetReturningFunctionRewriter {
  private static final JavaMethodOperator ZIP =
      JavaMethodOperator.of("ZIP", SetReturningFunctionRewriter.class, "zip").acceptingNulls();

  private SetReturningFunctionRewriter() {}

  public static boolean appliesTo(Project project) {
    return !calls(project).isEmpty();
  }

  private static List<RexNode> calls(Project project) {
    return RexTrees.find(project, part -> RexUtil.isCallTo(part, InternalOperators.EACH));
  }

  static RelNode expand(Project project) {
    if (project.containsOver()) {
      throw Diagnostic.unsupported(
              "a window function in one SELECT list with UNNEST or GENERATE_SERIES")
          .fix("move that to FROM: `FROM t, UNNEST(t.items) AS item`")
          .toException();
    }
    RexBuilder rex = project.getCluster().getRexBuilder();
    RelDataTypeFactory types = rex.getTypeFactory();
    List<RexNode> calls = calls(project);
    RelDataTypeFactory.Builder tuple = types.builder();
    calls.forEach(call -> tuple.add("element" + tuple.getFieldCount(), call.getType()));
    tuple.add("ordinality", SqlTypeName.INTEGER);
    List<RexNode> arrays = Lists.transform(calls, call -> ((RexCall) call).getOperands().get(0));
    RexNode zipped = ZIP.call(rex, types.createArrayType(tuple.build(), -1), arrays);

    RelNode input = project.getInput();
    RelNode rows =
        new Flatten(
            RelNodes.project(input, RelNodes.concat(RelNodes.fields(input), List.of(zipped))),
            RelNodes.width(input));
    RexShuttle elements =
        RexTrees.replacing(
            part -> {
              int field =
                  RexUtil.isCallTo(part, InternalOperators.ORDINALITY)
                      ? calls.size()
                      : calls.indexOf(part);
              return field < 0 ? null : rex.makeFieldAccess(RelNodes.lastField(rows), field);
            });
    return RelNodes.project(rows, elements.apply(project.getProjects()), project.getRowType());
  }

  /**
   * Zips arrays into tuples of one element from each, followed by the position. A null array counts
   * as empty.
   */
  public static Bag zip(@Nullable Object... arrays) {
    return Bag.lazily(
        () -> {
          List<Iterator<?>> sources =
              Arrays.stream(arrays)
                  .<Iterator<?>>map(SetReturningFunctionRewriter::elements)
                  .toList();
          return new AbstractIterator<>() {
            private int position;

            @Override
            protected @Nullable Tuple computeNext() {
              @Nullable Object[] fields = new Object[arrays.length + 1];
              boolean any = false;
              for (int i = 0; i < arrays.length; i++) {
                any |= sources.get(i).hasNext();
                fields[i] = Iterators.getNext(sources.get(i), null);
              }
              fields[arrays.length] = ++position;
              return any ? new Tuple(fields) : endOfData();
            }
          };
        });
  }

  private static Iterator<?> elements(@Nullable Object array) {
    if (array instanceof Map<?, ?> map) {
      return Iterators.transform(
          map.entrySet().iterator(), entry -> Tuple.of(entry.getKey(), entry.getValue()));
    }
    return array == null ? Collections.emptyIterator() : SqlArrays.of(array).iterator();
  }
}
