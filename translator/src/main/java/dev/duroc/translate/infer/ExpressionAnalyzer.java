package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.translate.infer.TypeConstraint.Evidence;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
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
  private static final String CLOCKS =
      "(?i)(CURRENT|UTC)_(DATE|TIMESTAMP)|LOCALTIMESTAMP|SYSDATE|SYSTIMESTAMP|NOW|CURDATE|GET(UTC)?DATE|SYS(UTC)?DATETIME";

  /** The words that some dialect reads as a value, and that are never taken for a column. */
  private static final String PSEUDOCOLUMNS =
      "(?i)ROWNUM|ROWID|CURRENT_(TIME|USER)|LOCALTIME|SESSION_USER|@.*";

  /** The functions whose first argument is a bare word, if they have three. */
  private static final String UNIT_FUNCTIONS = "DATE(ADD|DIFF|DIFF_BIG)|TIMESTAMP(ADD|DIFF)";

  private static final String STRING_FUNCTIONS =
      "UPPER|LOWER|[UL]CASE|INITCAP|[LRB]?TRIM|SUBSTR|SUBSTRING|LEFT|RIGHT|REPLACE|REVERSE|[LR]PAD|SPLIT_PART|REGEXP_(REPLACE|EXTRACT|SUBSTR)|MID|SUBSTRING_INDEX|TRANSLATE|STUFF|SPLIT|(STRING|REGEXP_SPLIT)_TO_(ARRAY|TABLE)";
  private static final String NUMERIC_FUNCTIONS =
      "SUM|AVG|ABS|ROUND|FLOOR|CEIL|CEILING|SQRT|POWER|POW|EXP|LN|LOG|LOG10|SIGN|MEDIAN|STDDEV.*|VAR.*|CORR|COVAR.*|[*/]|STD|STDEVP?|TOTAL|TRUNCATE|SQUARE|FORMAT_NUMBER|FROM_UNIXTIME";
  private static final String DATE_FUNCTIONS =
      "EXTRACT|YEAR|QUARTER|MONTH|WEEK.*|DAY.*|DATEDIFF|DATE_(PART|TRUNC|ADD|SUB|FORMAT)|AGE|ADD_MONTHS|MONTHS_BETWEEN|LAST_DAY|NEXT_DAY|EOMONTH|MONTHNAME|(ADD|SUB)DATE|DATE(PART|NAME|TRUNC|TIME)?|STRFTIME|JULIANDAY|TO_DAYS|UNIX_TIMESTAMP|"
          + UNIT_FUNCTIONS;
  private static final String SAME_TYPE_FUNCTIONS =
      "MIN|MAX|COALESCE|NVL|IFNULL|ISNULL|NULLIF|GREATEST|LEAST|ANY_VALUE|(FIRST|LAST)_VALUE";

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

  static boolean isDialectWord(String name) {
    return name.matches(PSEUDOCOLUMNS) || name.matches(CLOCKS);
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
    if (last.matches(PSEUDOCOLUMNS)) {
      return TypeConstraint.of();
    }
    return last.matches(CLOCKS)
        ? TypeConstraint.of(Evidence.DATE)
        : scope.column(last, queries.guessing());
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
        TypeConstraint compared = of(operands.get(0));
        Util.skip(operands).stream()
            .flatMap(each -> each instanceof SqlNodeList list ? list.stream() : Stream.of(each))
            .forEach(other -> compared.merge(comparedWith(operands.get(0), other)));
        if (call.isA(SqlKind.ORDER_COMPARISON) || call.getKind() == SqlKind.BETWEEN) {
          compared.markExtreme();
        } else if (operands.get(1) instanceof SqlNumericLiteral flag
            && flag.toValue().equals("1")) {
          compared.markCode();
        }
        yield TypeConstraint.of(Evidence.BOOLEAN);
      }
      case CAST, SAFE_CAST -> cast(operands);
      case AS, NULLS_FIRST, NULLS_LAST -> of(operands.get(0));
      case DESCENDING -> {
        TypeConstraint key = of(operands.get(0));
        key.markExtreme();
        yield key;
      }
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

  /**
   * The right side of a comparison. A name in double quotes there is a string that was written as
   * in another dialect, unless it is known as a column or is spelt like one.
   */
  private TypeConstraint comparedWith(SqlNode left, SqlNode right) {
    if (right instanceof SqlIdentifier name
        && name.isSimple()
        && queries.isInDoubleQuotes(name)
        && !scope.knows(name.getSimple())
        && !(queries.isInDoubleQuotes(left)
            && name.getSimple().matches("[a-z]+_\\w+|\\w*(id|Id|ID)"))) {
      return TypeConstraint.forText(name.getSimple());
    }
    if (right instanceof SqlCharStringLiteral text
        && queries.readsDigitsAsDates()
        && text.getValueAs(String.class).matches("(19|20)\\d\\d(0[1-9]|1[0-2])[0-3]\\d")) {
      return TypeConstraint.forDateOrCode();
    }
    return isVariable(withoutCase(right), withoutCase(left)) ? TypeConstraint.of() : of(right);
  }

  private static SqlNode withoutCase(SqlNode text) {
    return text instanceof SqlCall call
            && call.getOperator().getName().matches("(?i)UPPER|LOWER")
            && call.operandCount() == 1
        ? call.operand(0)
        : text;
  }

  /**
   * Whether a name is spelt as a procedure's variable for the column that it is compared with, as
   * {@code v_id} or {@code pGender}.
   */
  private boolean isVariable(SqlNode value, SqlNode column) {
    return value instanceof SqlIdentifier name
        && name.isSimple()
        && column instanceof SqlIdentifier compared
        && scope.tables().size() == 1
        && !scope.knows(name.getSimple())
        && !compared.toString().matches("(?i)(.*\\.)?v_.*")
        && name.getSimple()
            .matches("(?i)v_\\w+|(p|p_|in_)" + Pattern.quote(Util.last(compared.names)));
  }

  /** The functions that take a date or a number, as the template in their second argument shows. */
  private TypeConstraint formatted(String name, List<SqlNode> operands) {
    TypeConstraint value = of(operands.get(0));
    Util.skip(operands).forEach(this::of);
    boolean rounds = name.matches("ROUND|TRUNC");
    String template =
        operands.size() > 1 && operands.get(1) instanceof SqlCharStringLiteral text
            ? text.getValueAs(String.class)
            : "";
    if (template.matches("(?is).*(YY|MM|DD|MON|DAY|DY|HH|YEAR|RR).*|[dQ]")) {
      value.add(Evidence.DATE);
    } else if (operands.size() > 1 || (rounds && !value.isDate())) {
      value.add(Evidence.NUMBER);
    }
    if (name.equals("TO_CHAR")) {
      value.markConvertedToString();
    }
    return TypeConstraint.computed(
        !rounds ? Evidence.TEXT : value.isDate() ? Evidence.DATE : Evidence.NUMBER, List.of(value));
  }

  private TypeConstraint ofDates(String name, List<SqlNode> written) {
    boolean hasUnit =
        name.matches("DATE(PART|NAME|TRUNC)")
            || (name.matches(UNIT_FUNCTIONS) && written.size() == 3);
    List<SqlNode> operands = hasUnit ? Util.skip(written) : written;
    boolean hasTime =
        name.matches("HOUR|MINUTE|SECOND|DATE|DATETIME|UNIX_TIMESTAMP")
            || (written.size() > 1
                && written.get(0).toString().matches("(?i)'?(hour|minute|second|hh|mi|ss)'?"));
    boolean shifts =
        name.matches("DATE_?(ADD|SUB)|(ADD|SUB)DATE|TIMESTAMPADD|ADD_MONTHS|EOMONTH|NEXT_DAY");
    for (int i = 0; i < operands.size(); i++) {
      TypeConstraint operand = of(operands.get(i));
      if (!shifts || i == (hasUnit ? 1 : 0)) {
        operand.add(hasTime ? Evidence.TIMESTAMP : Evidence.DATE);
      } else if (!name.equals("NEXT_DAY")) {
        operand.add(Evidence.INTEGER);
      }
    }
    return TypeConstraint.of(
        shifts || name.matches("DATE_?TRUNC|LAST_DAY|DATE|DATETIME")
            ? Evidence.DATE
            : name.matches("DATE_FORMAT|.*NAME|STRFTIME") ? Evidence.TEXT : Evidence.NUMBER);
  }

  /** The functions that choose one of their arguments by their first. */
  private TypeConstraint chosen(String name, List<SqlNode> operands) {
    TypeConstraint test = of(operands.get(0));
    TypeConstraint result = TypeConstraint.of();
    for (int i = 1; i < operands.size(); i++) {
      boolean isMatch = name.equals("DECODE") && i % 2 == 1 && i < operands.size() - 1;
      (isMatch ? test : result).merge(of(operands.get(i)));
    }
    return result;
  }

  private TypeConstraint function(String name, List<SqlNode> operands) {
    if (name.matches(CLOCKS) || name.matches("TO_DATE|STR_TO_DATE|TO_TIMESTAMP")) {
      operands.forEach(this::of);
      return TypeConstraint.of(Evidence.DATE);
    } else if (operands.isEmpty()) {
      return name.matches(".*RANK|ROW_NUMBER")
          ? TypeConstraint.of(Evidence.NUMBER)
          : TypeConstraint.of();
    } else if (name.matches("TO_CHAR|ROUND|TRUNC")
        || (name.equals("FORMAT") && !(operands.get(0) instanceof SqlLiteral))) {
      return formatted(name, operands);
    } else if (name.matches("PRINTF|FORMAT")
        && operands.size() == 2
        && operands.get(0).toString().matches("(?s)[^%]*%[.\\d]*[df].*")) {
      of(operands.get(1)).add(Evidence.NUMBER);
      return TypeConstraint.of(Evidence.TEXT);
    } else if (name.matches("IF|IIF|NVL2|DECODE")) {
      return chosen(name, operands);
    } else if (name.matches("(TRY_)?(CAST|CONVERT)") && operands.size() > 1) {
      return cast(operands);
    } else if (name.matches("(NOT )?(I?LIKE|GLOB)") && operands.size() > 1) {
      of(operands.get(0)).add(Evidence.TEXT);
      comparedWith(operands.get(0), operands.get(1)).add(Evidence.TEXT);
      return TypeConstraint.of(Evidence.BOOLEAN);
    }
    return plainFunction(name, operands);
  }

  private TypeConstraint cast(List<SqlNode> operands) {
    TypeConstraint value = of(operands.get(0));
    TypeConstraint target = of(operands.get(1));
    if (target.isText()) {
      (operands.size() > 2 ? value.add(Evidence.DATE) : value).markConvertedToString();
    }
    return target;
  }

  private TypeConstraint plainFunction(String name, List<SqlNode> operands) {
    if (name.equals("ISNULL") && operands.size() == 1) {
      of(operands.get(0));
      return TypeConstraint.of(Evidence.BOOLEAN);
    } else if (name.matches(SAME_TYPE_FUNCTIONS)) {
      TypeConstraint value = unify(operands);
      if (name.matches("MIN|MAX")) {
        value.markExtreme();
      }
      return value;
    } else if (name.matches("(NOT )?([IR]?LIKE|SIMILAR TO)|!?~~?\\*?")) {
      return constrainAll(operands, Evidence.TEXT, Evidence.BOOLEAN);
    } else if (name.matches("[-+]")) {
      return operands.size() == 1
          ? of(operands.get(0)).add(Evidence.NUMBER)
          : plusOrMinus(operands.get(0), operands.get(1), name.equals("-"));
    } else if (name.matches("BOOL_(AND|OR)|EVERY")) {
      return constrainAll(operands, Evidence.BOOLEAN, Evidence.BOOLEAN);
    } else if (name.matches("[%&]|MOD|BITAND")) {
      return constrainAll(operands, Evidence.INTEGER, Evidence.NUMBER);
    } else if (name.equals("*")
        && operands.stream().anyMatch(ExpressionAnalyzer::isWholeConstant)) {
      return TypeConstraint.multiple(of(operands.get(isWholeConstant(operands.get(0)) ? 1 : 0)));
    } else if (name.matches(NUMERIC_FUNCTIONS)) {
      return constrainAll(operands, Evidence.NUMBER, Evidence.NUMBER);
    } else if (name.matches(DATE_FUNCTIONS + "|HOUR|MINUTE|SECOND")) {
      return ofDates(name, operands);
    }
    List<TypeConstraint> constraints = operands.stream().map(this::of).toList();
    if (name.matches(
            STRING_FUNCTIONS + "|LEN|LENGTH|CHAR_LENGTH|STRPOS|INSTR|REGEXP_(LIKE|COUNT|INSTR)")
        && !constraints.isEmpty()) {
      if (!name.matches("[LR]PAD")) {
        constraints.get(0).add(Evidence.TEXT);
      }
      constraints.get(0).markConvertedToString();
      return TypeConstraint.of(name.matches(STRING_FUNCTIONS) ? Evidence.TEXT : Evidence.NUMBER);
    } else if (name.matches("LAG|LEAD") && !constraints.isEmpty()) {
      return constraints.get(0);
    } else if (name.matches("\\|\\||CONCAT.*")) {
      constraints.forEach(TypeConstraint::markConvertedToString);
      return TypeConstraint.of(Evidence.TEXT);
    }
    return name.matches("COUNT|CHARINDEX|LOCATE|SIZE|CARDINALITY")
        ? TypeConstraint.of(Evidence.NUMBER)
        : TypeConstraint.of();
  }

  private TypeConstraint plusOrMinus(SqlNode left, SqlNode right, boolean subtracts) {
    TypeConstraint first = of(left);
    TypeConstraint second = of(right);
    if (right.toString().contains("INTERVAL")) {
      return first.add(Evidence.DATE);
    } else if (!subtracts
        && queries.addsText()
        && (first.isLikelyText() || second.isLikelyText())) {
      first.add(Evidence.TEXT);
      second.add(Evidence.TEXT);
      return TypeConstraint.of(Evidence.TEXT);
    } else if (subtracts
        && !queries.subtractsDates()
        && left instanceof SqlIdentifier
        && right instanceof SqlIdentifier) {
      return TypeConstraint.sum(of(left), of(right));
    } else if (subtracts && second.isDate()) {
      first.add(Evidence.DATE);
      return TypeConstraint.of(Evidence.NUMBER);
    } else if (first.isDate() || second.isDate()) {
      return TypeConstraint.of(Evidence.DATE);
    }
    return TypeConstraint.sum(first, second);
  }

  private TypeConstraint constrainAll(List<SqlNode> operands, Evidence each, Evidence result) {
    return TypeConstraint.computed(
        result, operands.stream().map(operand -> of(operand).add(each)).toList());
  }

  @CanIgnoreReturnValue
  private TypeConstraint unify(List<SqlNode> nodes) {
    TypeConstraint constraint = TypeConstraint.of();
    nodes.forEach(node -> constraint.merge(of(node)));
    return constraint;
  }

  private static boolean isWholeConstant(SqlNode node) {
    return node instanceof SqlNumericLiteral number && number.isInteger();
  }
}
