package dev.duroc.translate.sql.query;

import dev.duroc.builtin.type.TypeKind;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Prints the expressions of one SELECT, on one line where they fit. */
final class ExprPrinter {
  static final int WIDTH = 100;

  private final ScriptPrinter script;
  private final Function<Expr.Ref, String> columns;
  private final BiFunction<SqlTable, Integer, String> subqueries;

  /**
   * Creates a printer for one clause.
   *
   * @param subqueries prints a table in parentheses, given the indentation of its first line
   */
  ExprPrinter(
      ScriptPrinter script,
      Function<Expr.Ref, String> columns,
      BiFunction<SqlTable, Integer, String> subqueries) {
    this.script = script;
    this.columns = columns;
    this.subqueries = subqueries;
  }

  /**
   * Prints an expression.
   *
   * @param indent the indentation of the line that it starts on
   * @param used the width of that line that other text already takes
   */
  String print(Expr expr, int indent, int used) {
    String flat = print(expr, indent, used, false);
    return used + flat.length() <= WIDTH ? flat : print(expr, indent, used, true);
  }

  String flat(Expr expr, int indent) {
    return print(expr, indent, 0, false);
  }

  private String print(Expr expr, int indent, int used, boolean broken) {
    if (expr instanceof Expr.Literal literal) {
      return script.syntax().literal(literal);
    } else if (expr instanceof Expr.Ref ref) {
      return columns.apply(ref);
    } else if (expr instanceof Expr.Subquery subquery) {
      return subqueries.apply(subquery.table(), indent);
    }
    Expr.Call call = (Expr.Call) expr;
    ParsedTemplate template = script.template(call.template());
    StringBuilder text = new StringBuilder();
    int lineIndent = indent;
    for (int i = 0; i < template.parts().size(); i++) {
      String part = template.parts().get(i);
      int steps = broken ? template.breakBefore(i + 1) : -1;
      if (steps >= 0) {
        lineIndent = indent + 2 * steps;
        text.append('\n').append(" ".repeat(lineIndent));
      } else if (part.startsWith("$")) {
        Expr operand = call.operands().get(Integer.parseInt(part.substring(1)));
        int lineBreak = text.lastIndexOf("\n");
        int column = lineBreak < 0 ? used + text.length() : text.length() - lineBreak;
        String printed = broken ? print(operand, lineIndent, column) : flat(operand, indent);
        text.append(
            precedence(operand) < template.requiredPrecedence(i) ? "(" + printed + ")" : printed);
      } else if (part.startsWith("{")) {
        text.append(
            script.syntax().castType(TypeKind.valueOf(part.substring(1, part.length() - 1))));
      } else {
        HelperFunctions.definitionOf(part).ifPresent(script::define);
        text.append(part);
      }
    }
    return text.toString();
  }

  private int precedence(Expr expr) {
    if (expr instanceof Expr.Call call) {
      return script.template(call.template()).precedence();
    }
    boolean negative =
        expr instanceof Expr.Literal literal
            && literal.value() instanceof Number number
            && number.toString().startsWith("-");
    return negative ? ParsedTemplate.SUM : ParsedTemplate.ATOM;
  }
}
