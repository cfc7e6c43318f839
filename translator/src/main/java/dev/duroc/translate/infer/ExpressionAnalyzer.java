package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.translate.infer.TypeConstraint.Evidence;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Finds the column references in expressions, and infers each column's type from how it is used.
 */
record ExpressionAnalyzer(QueryAnalyzer queries, InferenceScope scope) {
  private static final String STRING_FUNCTIONS =
      "UPPER|LOWER|[UL]CASE|INITCAP|[LRB]?TRIM|SUBSTR|SUBSTRING|LEFT|RIGHT|REPLACE|REVERSE|[LR]PAD|SPLIT_PART|REGEXP_(REPLACE|EXTRACT|SUBSTR)";
  private static final String NUMERIC_FUNCTIONS =
      "SUM|AVG|ABS|ROUND|FLOOR|CEIL|CEILING|SQRT|POWER|POW|EXP|LN|LOG|LOG10|SIGN|MEDIAN|STDDEV.*|VAR.*|CORR|COVAR.*|[*/]";
  private static final String DATE_FUNCTIONS =
      "EXTRACT|YEAR|QUARTER|MONTH|WEEK.*|DAY.*|DATEDIFF|DATE_(PART|TRUNC|ADD|SUB|FORMAT)|TO_CHAR|AGE|ADD_MONTHS|MONTHS_BETWEEN|LAST_DAY|TIMESTAMPDIFF";
  private static final String SAME_TYPE_FUNCTIONS =
      "MIN|MAX|COALESCE|NVL|IFNULL|NULLIF|GREATEST|LEAST|ANY_VALUE|(FIRST|LAST)_VALUE";

  @CanIgnoreReturnValue
  TypeConstraint of(@Nullable SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      return column(name);
    } else if (node instanceof SqlLiteral literal) {
      return literal(literal);
    } else if (node instanceof SqlNodeList list) {
      list.forEach(this::of);
    } else if (node instanceof SqlDataTypeSpec type) {
      return TypeNames.find(Util.last(type.getTypeName().names))
          .map(entry -> TypeConstraint.forType(entry.typeName()))
          .orElseGet(TypeConstraint::of);
    } else if (node instanceof SqlCase caseCall) {
      TypeConstraint subject =
          caseCall.getValueOperand() == null
              ? TypeConstraint.of(Evidence.BOOLEAN)
              : of(caseCall.getValueOperand());
      subject.merge(unify(caseCall.getWhenOperands()));
      return unify(caseCall.getThenOperands()).merge(of(caseCall.getElseOperand()));
    } else if (node instanceof SqlWindow window) {
      of(window.getPartitionList());
      of(window.getOrderList());
    } else if (node instanceof SqlCall call) {
      return call.isA(SqlKind.QUERY)
          ? requireNonNull(
              Iterables.getFirst(
                  queries.query(call, scope).columns().values(), TypeConstraint.of()))
          : call(call);
    }
    return TypeConstraint.of();
  }

  void condition(@Nullable SqlNode node) {
    of(node).add(Evidence.BOOLEAN);
  }

  private TypeConstraint column(SqlIdentifier name) {
    String last = Util.last(name.names);
    if (name.isStar()) {
      return TypeConstraint.of();
    } else if (!name.isSimple()) {
      return scope
          .table(name.names.get(name.names.size() - 2))
          .map(table -> table.require(last))
          .orElseGet(TypeConstraint::of);
    }
    return last.matches("(?i)CURRENT_(DATE|TIMESTAMP)|LOCALTIMESTAMP")
        ? TypeConstraint.of(Evidence.DATE)
        : scope.column(last, queries.isGuessing());
  }

  private static TypeConstraint literal(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number) {
      return TypeConstraint.of(number.isInteger() ? Evidence.NUMBER : Evidence.FRACTION);
    }
    return literal instanceof SqlCharStringLiteral
        ? TypeConstraint.forText(literal.getValueAs(String.class))
        : TypeConstraint.forType(literal.getTypeName());
  }

  private TypeConstraint call(SqlCall call) {
    List<SqlNode> operands = call.getOperandList();
    return switch (call.getKind()) {
      case AND, OR, NOT, IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE ->
          constrainAll(operands, Evidence.BOOLEAN, Evidence.BOOLEAN);
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          BETWEEN,
          IN,
          NOT_IN,
          SOME,
          ALL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM -> {
        unify(
            operands.stream()
                .flatMap(each -> each instanceof SqlNodeList list ? list.stream() : Stream.of(each))
                .toList());
        yield TypeConstraint.of(Evidence.BOOLEAN);
      }
      case CAST, SAFE_CAST, ITEM -> {
        TypeConstraint value = of(operands.get(0));
        TypeConstraint target = of(operands.get(1));
        if (call.getKind() != SqlKind.ITEM && target.isText()) {
          value.markConvertedToString();
        }
        yield target;
      }
      case AS, DESCENDING, NULLS_FIRST, NULLS_LAST -> of(operands.get(0));
      case FILTER -> {
        condition(operands.get(1));
        yield of(operands.get(0));
      }
      case OVER, WITHIN_GROUP -> {
        if (!(operands.get(1) instanceof SqlIdentifier)) {
          of(operands.get(1));
        }
        yield of(operands.get(0));
      }
      default -> function(call.getOperator().getName().toUpperCase(Locale.ROOT), operands);
    };
  }

  private TypeConstraint function(String name, List<SqlNode> operands) {
    if (name.matches(SAME_TYPE_FUNCTIONS)) {
      return unify(operands);
    } else if (name.matches("(NOT )?([IR]?LIKE|SIMILAR TO)|!?~~?\\*?")) {
      return constrainAll(operands, Evidence.TEXT, Evidence.BOOLEAN);
    } else if (name.matches("[-+]")) {
      return operands.size() == 1
          ? of(operands.get(0)).add(Evidence.NUMBER)
          : plusOrMinus(operands.get(0), operands.get(1), name.equals("-"));
    } else if (name.matches("BOOL_(AND|OR)|EVERY")) {
      return constrainAll(operands, Evidence.BOOLEAN, Evidence.BOOLEAN);
    } else if (name.matches("%|MOD")) {
      return constrainAll(operands, Evidence.INTEGER, Evidence.NUMBER);
    } else if (name.matches(NUMERIC_FUNCTIONS)) {
      return constrainAll(operands, Evidence.NUMBER, Evidence.NUMBER);
    } else if (name.matches(DATE_FUNCTIONS + "|HOUR|MINUTE|SECOND")) {
      List<SqlNode> dates =
          operands.stream().filter(each -> !(each instanceof SqlLiteral)).toList();
      boolean hasTime =
          name.matches("HOUR|MINUTE|SECOND")
              || (!operands.isEmpty()
                  && operands.get(0).toString().matches("'(hour|minute|second)'"));
      Evidence result =
          name.matches("DATE_(TRUNC|ADD|SUB)|ADD_MONTHS|LAST_DAY")
              ? Evidence.DATE
              : name.matches("TO_CHAR|DATE_FORMAT|DAYNAME") ? Evidence.TEXT : Evidence.NUMBER;
      return constrainAll(dates, hasTime ? Evidence.TIMESTAMP : Evidence.DATE, result);
    }
    List<TypeConstraint> constraints = operands.stream().map(this::of).toList();
    if (name.matches(STRING_FUNCTIONS + "|LENGTH|CHAR_LENGTH|STRPOS|INSTR")
        && !constraints.isEmpty()) {
      constraints.get(0).add(Evidence.TEXT);
      return TypeConstraint.of(name.matches(STRING_FUNCTIONS) ? Evidence.TEXT : Evidence.NUMBER);
    } else if (name.matches("LAG|LEAD") && !constraints.isEmpty()) {
      return constraints.get(0);
    } else if (name.matches("\\|\\||CONCAT.*")) {
      constraints.forEach(TypeConstraint::markConvertedToString);
      return TypeConstraint.of(Evidence.TEXT);
    }
    return name.matches("COUNT|.*RANK|ROW_NUMBER")
        ? TypeConstraint.of(Evidence.NUMBER)
        : name.equals("NOW") ? TypeConstraint.of(Evidence.DATE) : TypeConstraint.of();
  }

  private TypeConstraint plusOrMinus(SqlNode left, SqlNode right, boolean subtracts) {
    TypeConstraint first = of(left);
    TypeConstraint second = of(right);
    if (right.toString().contains("INTERVAL")) {
      return first.add(Evidence.DATE);
    } else if (subtracts && second.isDate()) {
      first.add(Evidence.DATE);
      return TypeConstraint.of(Evidence.NUMBER);
    } else if (first.isDate() || second.isDate()) {
      return TypeConstraint.of(Evidence.DATE);
    }
    first.add(Evidence.NUMBER);
    second.add(Evidence.NUMBER);
    return TypeConstraint.of(Evidence.NUMBER);
  }

  private TypeConstraint constrainAll(List<SqlNode> operands, Evidence each, Evidence result) {
    operands.forEach(operand -> of(operand).add(each));
    return TypeConstraint.of(result);
  }

  @CanIgnoreReturnValue
  private TypeConstraint unify(List<SqlNode> nodes) {
    TypeConstraint constraint = TypeConstraint.of();
    nodes.forEach(node -> constraint.merge(of(node)));
    return constraint;
  }
}
