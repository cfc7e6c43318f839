package dev.duroc.sql.macro;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.function.base.TypeFamily;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** A test of an argument's type, by which an overload of a macro is chosen. */
enum Guard {
  NULL,
  BOOLEAN,
  /** An integer of up to 32 bits, in a dialect that computes with 64. */
  NARROW,
  INTEGER,
  DECIMAL,
  /** A decimal whose values each have their own scale, as quotients do. */
  UNSCALED,
  /** An integer or a decimal. */
  EXACT,
  FLOAT,
  NUMBER,
  TEXT,
  /** Text that is sure to be an integer: a part of a date that DATE_FORMAT wrote. */
  DIGITS,
  DATE,
  TIME,
  TIMESTAMP,
  /** A date or a timestamp. */
  DATETIME,
  INTERVAL,
  /** An interval that is written in days or larger units. */
  DAYS,
  /** An interval that is written in months or years. */
  MONTHS,
  ARRAY,
  /** A column, whose type SQLite applies to what it is compared with. So is a cast. */
  COLUMN_OF_NUMBERS,
  COLUMN_OF_TEXT,
  /** An aggregate, or a window function, of integers. */
  OF_INTEGERS;

  boolean accepts(SqlNode argument, TypedScope scope) {
    RelDataType type = scope.typeOf(argument);
    TypeFamily family = TypeFamily.of(type);
    return switch (this) {
      case NULL -> type.getSqlTypeName() == SqlTypeName.NULL;
      case BOOLEAN -> family == TypeFamily.BOOLEAN;
      case NARROW -> family == TypeFamily.INTEGER && scope.has(Feature.WIDE_INTEGERS);
      case INTEGER -> SqlTypeUtil.isIntType(type);
      case DECIMAL -> family == TypeFamily.NUMERIC;
      case UNSCALED -> DurocTypeSystem.isUnconstrained(type);
      case EXACT -> SqlTypeUtil.isExactNumeric(type);
      case FLOAT -> SqlTypeUtil.isApproximateNumeric(type);
      case NUMBER -> family.isNumber();
      case TEXT -> SqlTypeUtil.isCharacter(type);
      case DIGITS ->
          scope.expanded(argument) instanceof SqlCall call
              && call.getOperator().getName().equals("DATE_FORMAT")
              && call.operand(1).toString().matches("'(%[YmdHisjw])+'");
      case DATE -> family == TypeFamily.DATE;
      case TIME -> family == TypeFamily.TIME;
      case TIMESTAMP -> family == TypeFamily.TIMESTAMP || family == TypeFamily.TIMESTAMPTZ;
      case DATETIME -> DATE.accepts(argument, scope) || TIMESTAMP.accepts(argument, scope);
      case INTERVAL -> family == TypeFamily.INTERVAL;
      case DAYS ->
          family == TypeFamily.INTERVAL
              && !argument.toString().matches("(?is).*(hour|minute|second)s?'.*");
      case MONTHS ->
          DAYS.accepts(argument, scope) && !argument.toString().matches("(?is).*(day|week)s?'.*");
      case ARRAY -> SqlTypeUtil.isArray(type);
      case COLUMN_OF_NUMBERS -> hasAffinity(argument) && family.isNumber();
      case COLUMN_OF_TEXT -> hasAffinity(argument) && family == TypeFamily.TEXT;
      case OF_INTEGERS -> SqlTypeUtil.isIntType(scope.typeOf(aggregated(argument)));
    };
  }

  private static SqlNode aggregated(SqlNode aggregate) {
    SqlNode first = ((SqlCall) aggregate).operand(0);
    return aggregate.isA(MacroExpander.DECORATIONS) ? aggregated(first) : first;
  }

  private static boolean hasAffinity(SqlNode node) {
    return node instanceof SqlIdentifier
        || node.getKind() == SqlKind.SCALAR_QUERY
        || (node instanceof SqlCall call
            && call.getOperator().getName().matches("CAST|MIN_BY|MAX_BY|OUTER .*"));
  }
}
