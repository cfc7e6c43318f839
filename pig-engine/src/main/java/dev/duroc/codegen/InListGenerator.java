package dev.duroc.codegen;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.primitives.Primitives;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.value.ValueComparator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Compiles a long IN list into a binary search of sorted constants. The list arrives as many
 * comparisons of one expression with constants, which would exceed the size limit of a Java class
 * if compiled one by one.
 */
public final class InListGenerator {
  /** Below this number, individual comparisons are faster than a binary search. */
  static final int MIN_SEARCH_SIZE = 32;

  private static final JavaMethodOperator IN =
      JavaMethodOperator.of("IN", InListGenerator.class, "contains");

  /**
   * A comparison of an expression with a constant that has the same Java class as the expression's
   * values.
   */
  private record Comparison(RexNode subject, Object constant) {}

  private InListGenerator() {}

  /**
   * Returns the operands of an OR or an AND, with binary searches in place of its {@code =} or
   * {@code <>} comparisons.
   */
  static List<RexNode> operands(RexCall connective, RexBuilder builder) {
    if (connective.operandCount() < MIN_SEARCH_SIZE) {
      return connective.getOperands();
    }
    boolean negated = connective.isA(SqlKind.AND);
    ListMultimap<RexNode, Object> constants = MultimapBuilder.hashKeys().arrayListValues().build();
    List<Optional<Comparison>> comparisons =
        connective.getOperands().stream().map(predicate -> comparison(predicate, negated)).toList();
    comparisons.forEach(found -> found.ifPresent(c -> constants.put(c.subject(), c.constant())));
    List<RexNode> operands = new ArrayList<>();
    for (int i = 0; i < comparisons.size(); i++) {
      RexNode operand = connective.getOperands().get(i);
      RexNode subject = comparisons.get(i).map(Comparison::subject).orElse(null);
      if (subject == null || constants.get(subject).size() == 1) {
        operands.add(operand);
      } else if (constants.containsKey(subject)) {
        RexNode search =
            IN.binding(
                    ImmutableList.sortedCopyOf(
                        ValueComparator::compare, constants.removeAll(subject)))
                .call(builder, operand.getType(), List.of(subject));
        operands.add(negated ? builder.makeCall(SqlStdOperatorTable.NOT, search) : search);
      }
    }
    return operands;
  }

  private static Optional<Comparison> comparison(RexNode predicate, boolean negated) {
    if (negated && predicate.isA(SqlKind.NOT)) {
      return comparison(((RexCall) predicate).getOperands().get(0), /* negated= */ false);
    } else if (!predicate.isA(negated ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)) {
      return Optional.empty();
    }
    RexNode subject = ((RexCall) predicate).getOperands().get(0);
    Class<?> valueClass = Primitives.wrap(PhysicalType.of(subject.getType()).javaClass());
    return Optional.ofNullable(SqlCasts.constant(((RexCall) predicate).getOperands().get(1)))
        .map(
            value ->
                valueClass == Long.class && value instanceof Integer small
                    ? (Object) small.longValue()
                    : value)
        .filter(value -> value.getClass() == valueClass && RexUtil.isDeterministic(subject))
        .map(value -> new Comparison(subject, value));
  }

  public static boolean contains(List<?> sorted, Object value) {
    return Collections.binarySearch(sorted, value, ValueComparator::compare) >= 0;
  }
}
