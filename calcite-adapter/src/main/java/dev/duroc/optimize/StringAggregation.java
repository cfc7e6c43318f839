package dev.duroc.optimize;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.duroc.algebra.Routine;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import dev.duroc.value.ValueOrder;
import dev.duroc.value.ValueText;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * STRING_AGG, as a bag of each group's values with their separators and sort keys, joined at the
 * end.
 */
public final class StringAggregation {
  /** Makes one bag of the bags in a group. */
  public static final SqlAggFunction CONCATENATE_BAGS =
      new SqlAggFunction(
          "CONCATENATE_BAGS",
          null,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.ARG0_FORCE_NULLABLE,
          null,
          OperandTypes.ANY,
          SqlFunctionCategory.SYSTEM,
          false,
          false,
          Optionality.FORBIDDEN) {};

  private static final Routine ENTRY =
      Routine.of("ENTRY", StringAggregation.class, "entry").acceptingNulls();
  private static final Routine JOIN = Routine.of("JOIN_TEXT", StringAggregation.class, "join");

  /** Which way one sort key goes. */
  public record Direction(boolean descending, boolean nullsFirst) implements Serializable {}

  private StringAggregation() {}

  /** What one row of the builder's input adds to its group's bag. */
  static RexNode entryOf(AggregateCall function, RelBuilder builder) {
    List<RexNode> fields = new ArrayList<>(builder.fields(function.getArgList()));
    if (fields.size() == 1) {
      fields.add(builder.literal(","));
    }
    fields.addAll(builder.fields(function.getCollation().getKeys()));
    RelDataTypeFactory types = builder.getTypeFactory();
    return ENTRY.call(
        builder.getRexBuilder(),
        types.createTypeWithNullability(Rewrites.bagType(types), true),
        fields);
  }

  static RexNode textOf(AggregateCall function, RexNode bag, RexBuilder rex) {
    ImmutableList<Direction> order =
        function.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    new Direction(
                        key.direction.isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .collect(toImmutableList());
    return JOIN.binding(function.isDistinct(), order).call(rex, function.getType(), List.of(bag));
  }

  public static @Nullable Bag entry(@Nullable Object... fields) {
    return fields[0] == null ? null : Bag.of(List.of(new Tuple(fields)));
  }

  public static String join(boolean distinct, List<Direction> order, Bag entries) {
    List<Tuple> sorted = Lists.newArrayList(distinct ? Sets.newLinkedHashSet(entries) : entries);
    // With DISTINCT and no ORDER BY, PostgreSQL leaves the values sorted.
    sorted.sort(
        distinct && order.isEmpty()
            ? ValueOrder::compare
            : (left, right) -> compare(left, right, order));
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < sorted.size(); i++) {
      text.append(i == 0 ? "" : ValueText.of(sorted.get(i).get(1))).append(sorted.get(i).get(0));
    }
    return text.toString();
  }

  private static int compare(Tuple left, Tuple right, List<Direction> order) {
    for (int i = 0; i < order.size(); i++) {
      Object leftKey = left.get(2 + i);
      Object rightKey = right.get(2 + i);
      int ascending = ValueOrder.compare(leftKey, rightKey);
      if (ascending != 0) {
        boolean reversed =
            (leftKey == null || rightKey == null)
                ? !order.get(i).nullsFirst()
                : order.get(i).descending();
        return reversed ? -ascending : ascending;
      }
    }
    return 0;
  }
}
