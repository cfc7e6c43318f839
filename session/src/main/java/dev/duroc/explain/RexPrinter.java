package dev.duroc.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.algebra.ContainerOperators;
import dev.duroc.algebra.Lambda;
import dev.duroc.algebra.PigAggregates;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.algebra.ZeroKeys;
import dev.duroc.codegen.LiteralGenerator;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqltype.TypeNames;
import dev.duroc.sqltype.TypedValueFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSyntax;

/**
 * Prints expressions in a readable, SQL-like form.
 *
 * @param fields the names of the input fields
 * @param bags the aliases that nested blocks define, keyed by printed expression
 */
record RexPrinter(List<String> fields, Map<String, String> bags) {
  private static final Map<String, String> OPERATOR_SYMBOLS =
      Map.of("ADD", "+", "SUBTRACT", "-", "MULTIPLY", "*", "DIVIDE", "/", "MODULO", "%");

  /** The operators that only convert a value between representations, and so are not printed. */
  private static final Set<String> HIDDEN_OPERATORS =
      Set.of("RETYPE", "TO_PIG", "TO_SQL", "OR_EMPTY", ZeroKeys.NAME);

  String of(RexNode expression) {
    if (expression instanceof RexInputRef field) {
      return fields.get(field.getIndex());
    } else if (expression instanceof RexLiteral literal) {
      return of(literal);
    } else if (expression instanceof RexFieldAccess access) {
      String owner = of(access.getReferenceExpr());
      return (owner.isEmpty() ? "" : owner + ".") + access.getField().getName();
    } else if (expression instanceof RexOver over) {
      return of(over);
    } else if (expression instanceof RexCall call) {
      String printed = of(call);
      return bags.getOrDefault(printed, printed);
    }
    return expression instanceof RexCorrelVariable ? "outer" : "?";
  }

  String of(AggregateCall call) {
    String arguments = call.getArgList().isEmpty() ? "*" : fields(call.getArgList());
    return nameOf(call.getAggregation())
        + "("
        + (call.isDistinct() ? "DISTINCT " : "")
        + arguments
        + ")"
        + (call.hasFilter() ? " FILTER (" + fields.get(call.filterArg) + ")" : "");
  }

  String fields(Iterable<Integer> positions) {
    return String.join(", ", Iterables.transform(positions, fields::get));
  }

  String order(List<RelFieldCollation> keys) {
    return keys.stream()
        .map(key -> fields.get(key.getFieldIndex()) + (key.direction.isDescending() ? " DESC" : ""))
        .collect(joining(", "));
  }

  private static String of(RexLiteral literal) {
    Object value = LiteralGenerator.value(literal, literal.getType());
    if (value == null) {
      return "NULL";
    }
    String text = TypedValueFormatter.of(value, literal.getType());
    return value instanceof Number || value instanceof Boolean ? text : Quoting.literal(text);
  }

  private String of(RexOver over) {
    List<String> window = new ArrayList<>();
    if (!over.getWindow().partitionKeys.isEmpty()) {
      window.add("PARTITION BY " + list(over.getWindow().partitionKeys));
    }
    if (!over.getWindow().orderKeys.isEmpty()) {
      window.add(
          "ORDER BY " + String.join(", ", Lists.transform(over.getWindow().orderKeys, this::key)));
    }
    return "%s(%s) OVER (%s)"
        .formatted(nameOf(over.getOperator()), list(over.getOperands()), String.join(" ", window));
  }

  private String key(RexFieldCollation key) {
    return of(key.left) + (key.getDirection().isDescending() ? " DESC" : "");
  }

  private String of(RexCall call) {
    SqlOperator operator = call.getOperator();
    List<RexNode> operands = call.getOperands();
    String name = nameOf(operator);
    if (operator instanceof Lambda lambda) {
      // The fields of the bag's tuple are printed unqualified.
      return new RexPrinter(
              RelNodes.concat(List.of(""), Lists.transform(operands, this::of)), Map.of())
          .of(lambda.body());
    } else if (operator instanceof Subquery subquery) {
      String compared =
          subquery.form() == Subquery.Form.SOME
              ? list(subquery.compared(call)) + " " + subquery.comparison() + " "
              : "";
      return compared + subquery.form() + "(subquery)";
    } else if (operator instanceof Subquery.Outer) {
      return "outer value " + (Subquery.Outer.indexOf(call) + 1);
    } else if (ContainerOperators.FIELD_AT.isCalledBy(call)) {
      return "$" + of(operands.get(1));
    } else if (HIDDEN_OPERATORS.contains(name) && operands.size() == 1) {
      return of(operands.get(0));
    } else if (name.startsWith("CAST")) {
      return RexUtil.isLiteral(operands.get(0), true)
          ? list(operands)
          : "CAST(" + list(operands) + " AS " + TypeNames.of(call.getType()) + ")";
    } else if (isInfix(call)) {
      return operands.stream()
          .map(operand -> parenthesize(operand, call))
          .collect(joining(" " + OPERATOR_SYMBOLS.getOrDefault(name, name) + " "));
    } else if (operator.getSyntax() == SqlSyntax.POSTFIX) {
      return parenthesize(operands.get(0), call) + " " + name;
    } else if (operator.getSyntax() == SqlSyntax.PREFIX) {
      return name + " " + parenthesize(operands.get(0), call);
    }
    return (call.isA(SqlKind.ROW) ? "" : name) + "(" + list(operands) + ")";
  }

  private static boolean isInfix(RexCall call) {
    String name = call.getOperator().getName();
    return call.getOperator().getSyntax() == SqlSyntax.BINARY
        || (call.getOperands().size() == 2
            && (OPERATOR_SYMBOLS.containsKey(name) || !Character.isLetter(name.charAt(0))));
  }

  /** Prints an operand, in parentheses unless it clearly binds tighter than the enclosing call. */
  private String parenthesize(RexNode operand, RexCall call) {
    boolean bare =
        !(operand instanceof RexCall inner && isInfix(inner))
            || precedence(operand) > precedence(call);
    return bare ? of(operand) : "(" + of(operand) + ")";
  }

  private static int precedence(RexNode call) {
    return call.isA(Set.of(SqlKind.AND, SqlKind.OR)) ? 0 : call.isA(SqlKind.COMPARISON) ? 1 : 2;
  }

  private String list(List<RexNode> expressions) {
    return expressions.stream().map(this::of).collect(joining(", "));
  }

  static String nameOf(SqlOperator operator) {
    return operator.equals(PigAggregates.UNCHECKED_SUM) || operator.getKind() == SqlKind.SUM0
        ? "SUM"
        : operator.getName().replaceFirst("^BAG_", "");
  }
}
