package dev.duroc.stage.scan;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.duroc.algebra.FileScan;
import dev.duroc.cache.CachedScanSpec;
import dev.duroc.cache.ColumnChunk;
import dev.duroc.cache.ColumnEncoding;
import dev.duroc.cache.JoinKeyFilter;
import dev.duroc.cache.RangeFilter;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.runtime.ExecutionContext;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.LikeOperators;
import dev.duroc.value.Timestamps;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Derives from a scan's predicates the tests that the cache can make on single columns. It uses
 * only those that come before the first that could fail, so that skipping a row hides no error.
 */
final class ColumnPredicates {
  private static final ImmutableSet<SqlKind> INFALLIBLE =
      Sets.immutableEnumSet(
          SqlKind.AND,
          SqlKind.OR,
          SqlKind.NOT,
          SqlKind.IS_TRUE,
          SqlKind.IS_NOT_TRUE,
          SqlKind.IS_NULL,
          SqlKind.IS_NOT_NULL,
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  /** The scale beyond which a constant is too costly to round. */
  private static final int MAX_SCALE = 100;

  private final FileScan scan;
  private final ExecutionContext context;
  private final Map<RexNode, Optional<Object>> constants = new HashMap<>();
  private final List<RexNode> predicates;

  ColumnPredicates(FileScan scan, List<RexNode> predicates, ExecutionContext context) {
    this.scan = scan;
    this.context = context;
    this.predicates = predicates.stream().takeWhile(this::cannotFail).toList();
  }

  /** The {@link ChunkFilter}s of a column of numbers. */
  List<Serializable> filtersOf(CachedScanSpec.Column column) {
    List<Serializable> filters = new ArrayList<>();
    Range<BigDecimal> range = Range.all();
    if (column.encoding() != ColumnEncoding.TEXT && column.encoding() != ColumnEncoding.PACKED) {
      for (RexNode predicate : predicates) {
        range = intersection(range, rangeOf(predicate, column));
        JoinKeyPredicate.of(predicate)
            .filter(keys -> keys.field() == column.field())
            .ifPresent(keys -> filters.add(new JoinKeyFilter(keys.keys())));
      }
    }
    if (!range.equals(Range.all())) {
      filters.add(0, new RangeFilter(range));
    }
    return filters;
  }

  /** The condition on a column of text alone, if there is one. */
  Optional<RexNode> conditionOnText(CachedScanSpec.Column column) {
    if (column.encoding() != ColumnEncoding.TEXT) {
      return Optional.empty();
    }
    RexBuilder rex = scan.getCluster().getRexBuilder();
    ImmutableBitSet field = ImmutableBitSet.of(column.field());
    return Optional.of(
            RexUtil.composeConjunction(
                rex,
                Lists.transform(
                    predicates, predicate -> PartitionPruner.impliedBy(predicate, field, rex))))
        .filter(condition -> RelOptUtil.InputFinder.bits(condition).equals(field));
  }

  /** A range that has the values for which a predicate is true. */
  private Range<BigDecimal> rangeOf(RexNode predicate, CachedScanSpec.Column column) {
    if (!(predicate instanceof RexCall call)) {
      return Range.all();
    }
    List<RexNode> operands = call.getOperands();
    return switch (call.getKind()) {
      case AND ->
          operands.stream()
              .map(operand -> rangeOf(operand, column))
              .reduce(Range.all(), ColumnPredicates::intersection);
      case OR ->
          operands.stream()
              .map(operand -> rangeOf(operand, column))
              .reduce(Range::span)
              .orElseThrow();
      case IS_TRUE -> rangeOf(operands.get(0), column);
      case EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          intersection(
              compare(operands.get(0), call.getKind(), operands.get(1), column),
              compare(operands.get(1), call.getKind().reverse(), operands.get(0), column));
      default -> Range.all();
    };
  }

  private Range<BigDecimal> compare(
      RexNode subject, SqlKind comparison, RexNode other, CachedScanSpec.Column column) {
    if (!(withoutWidening(subject) instanceof RexInputRef field
            && field.getIndex() == column.field())
        || !StatisticsFilter.isComparable(subject.getType(), other.getType())
        || !(valueOf(other).orElse(null) instanceof Number constant)) {
      return Range.all();
    } else if (column.encoding() == ColumnEncoding.DOUBLES) {
      // The bounds are kept, so that it does not matter whether the two zeros are equal.
      double value = constant.doubleValue();
      return bounded(
          comparison,
          BigDecimal.valueOf(ColumnChunk.encode(value == 0 ? -0.0 : value)),
          BigDecimal.valueOf(ColumnChunk.encode(value + 0.0)),
          BoundType.CLOSED);
    } else if (SqlTypeUtil.isDate(field.getType()) && !SqlTypeUtil.isDate(subject.getType())) {
      BigDecimal day =
          BigDecimal.valueOf(Math.floorDiv(constant.longValue(), Timestamps.MICROS_PER_DAY));
      return Timestamps.isFinite(constant.longValue())
          ? bounded(comparison, day, day, BoundType.CLOSED)
          : Range.all();
    }
    BigDecimal value = new BigDecimal(constant.toString());
    return Math.abs(value.scale()) > MAX_SCALE
        ? Range.all()
        : bounded(comparison, value, value, BoundType.OPEN);
  }

  private static Range<BigDecimal> bounded(
      SqlKind comparison, BigDecimal low, BigDecimal high, BoundType ifStrict) {
    return switch (comparison) {
      case EQUALS -> Range.closed(low, high);
      case LESS_THAN -> Range.upTo(high, ifStrict);
      case LESS_THAN_OR_EQUAL -> Range.atMost(high);
      case GREATER_THAN -> Range.downTo(low, ifStrict);
      default -> Range.atLeast(low);
    };
  }

  private static Range<BigDecimal> intersection(Range<BigDecimal> one, Range<BigDecimal> other) {
    return one.isConnected(other)
        ? one.intersection(other)
        : Range.closedOpen(BigDecimal.ZERO, BigDecimal.ZERO);
  }

  private static RexNode withoutWidening(RexNode value) {
    return StatisticsFilter.operandOfWidening(value)
        .map(ColumnPredicates::withoutWidening)
        .orElse(value);
  }

  private boolean cannotFail(RexNode expression) {
    if (withoutWidening(expression) instanceof RexInputRef
        || RexUtil.isNullLiteral(expression, /* allowCast= */ true)) {
      return true;
    }
    if (!(expression instanceof RexCall call)) {
      return expression instanceof RexLiteral;
    }
    if (ExpressionCompiler.isConstant(call)) {
      return valueOf(call).isPresent();
    }
    if (isLikeWithValidPattern(call)) {
      return cannotFail(call.getOperands().get(0));
    }
    return (call.isA(INFALLIBLE) || JoinKeyPredicate.of(call).isPresent())
        && call.getOperands().stream().allMatch(this::cannotFail);
  }

  private static boolean isLikeWithValidPattern(RexCall call) {
    return call.getOperator().getName().matches("I?LIKE")
        && call.operandCount() == 3
        && SqlCasts.constant(call.getOperands().get(1)) instanceof String pattern
        && SqlCasts.constant(call.getOperands().get(2)) instanceof String escape
        && escape.length() <= 1
        && !LikeOperators.hasDanglingEscape(pattern, escape);
  }

  private Optional<Object> valueOf(RexNode expression) {
    return constants.computeIfAbsent(
        expression, unused -> ScanExpression.constant(expression, scan, context));
  }
}
