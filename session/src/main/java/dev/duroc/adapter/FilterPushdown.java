package dev.duroc.adapter;

import com.google.common.collect.Lists;
import dev.duroc.sqllexer.Quoting;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.DateString;
import org.apache.calcite.util.TimeString;
import org.apache.calcite.util.TimestampString;

/**
 * Translates Calcite's filters to Duroc's SQL where both engines are certain to agree. A pushed
 * condition may keep more rows than its filter but never fewer, and Calcite filters the remaining
 * rows again.
 */
record FilterPushdown(List<DurocColumn> columns, RexBuilder builder) {
  /** Returns a WHERE clause, or an empty string if no filter can be pushed down. */
  String where(List<RexNode> filters) {
    return all(Lists.transform(filters, filter -> RexUtil.expandSearch(builder, null, filter)))
        .map(" WHERE "::concat)
        .orElse("");
  }

  private Optional<String> condition(RexNode filter) {
    if (!(filter instanceof RexCall call)) {
      return operand(filter);
    }
    List<RexNode> operands = call.getOperands();
    String operator = call.getOperator().getName();
    return switch (call.getKind()) {
      case AND -> all(operands);
      case OR -> any(operands);
      case NOT -> operand(operands.get(0)).map("NOT "::concat);
      case IS_NULL, IS_NOT_NULL -> operand(operands.get(0)).map(it -> it + " " + operator);
      case EQUALS, NOT_EQUALS -> comparison(operands, operator);
      // The two engines order strings differently outside Unicode's Basic Multilingual Plane.
      case LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          SqlTypeUtil.isCharacter(operands.get(0).getType())
              ? Optional.empty()
              : comparison(operands, operator);
      default -> Optional.empty();
    };
  }

  private Optional<String> all(List<RexNode> parts) {
    return parts.stream()
        .flatMap(part -> condition(part).stream())
        .reduce((one, other) -> one + " AND " + other);
  }

  private Optional<String> any(List<RexNode> parts) {
    List<String> written = parts.stream().flatMap(part -> condition(part).stream()).toList();
    return written.size() == parts.size()
        ? Optional.of("(" + String.join(" OR ", written) + ")")
        : Optional.empty();
  }

  /**
   * Pushes down only comparisons with a literal, which cannot be NaN: the engines compare NaN
   * differently.
   */
  private Optional<String> comparison(List<RexNode> operands, String operator) {
    return operands.stream().anyMatch(RexLiteral.class::isInstance)
        ? operand(operands.get(0))
            .flatMap(
                left -> operand(operands.get(1)).map(right -> left + " " + operator + " " + right))
        : Optional.empty();
  }

  private Optional<String> operand(RexNode node) {
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex()).expression();
    } else if (node instanceof RexCall cast && cast.isA(SqlKind.CAST) && isLossless(cast)) {
      return operand(cast.getOperands().get(0));
    }
    return node instanceof RexLiteral literal && !literal.isNull()
        ? constant(literal)
        : Optional.empty();
  }

  private static boolean isLossless(RexCall cast) {
    RelDataType from = cast.getOperands().get(0).getType();
    RelDataType to = cast.getType();
    return SqlTypeUtil.isExactNumeric(from)
        && SqlTypeUtil.isExactNumeric(to)
        && to.getScale() >= from.getScale()
        && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale();
  }

  private static Optional<String> constant(RexLiteral literal) {
    SqlTypeName type = literal.getType().getSqlTypeName();
    return switch (type) {
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
          Optional.ofNullable(literal.getValueAs(BigDecimal.class)).map(BigDecimal::toPlainString);
      case BOOLEAN -> Optional.of(String.valueOf(literal.getValueAs(Boolean.class)));
      case DOUBLE ->
          Optional.ofNullable(literal.getValueAs(Double.class))
              .filter(Double::isFinite)
              .map(it -> "CAST('" + it + "' AS DOUBLE PRECISION)");
      case DATE -> Optional.of(type + " '" + literal.getValueAs(DateString.class) + "'");
      case TIME -> Optional.of(type + " '" + literal.getValueAs(TimeString.class) + "'");
      case TIMESTAMP -> Optional.of(type + " '" + literal.getValueAs(TimestampString.class) + "'");
      case CHAR, VARCHAR ->
          Optional.ofNullable(literal.getValueAs(String.class)).map(Quoting::literal);
      default -> Optional.empty();
    };
  }
}
