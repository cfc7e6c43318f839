package dev.duroc.translate.print;

import static dev.duroc.translate.print.PrettyPrinter.commas;
import static dev.duroc.translate.print.PrettyPrinter.fill;
import static dev.duroc.translate.print.PrettyPrinter.stack;
import static dev.duroc.translate.print.PrettyPrinter.text;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.PigKeywords;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Prints expressions, with the parentheses that Pig needs and those that help a reader. */
final class ExpressionPrinter implements Expression.Visitor<PrettyPrinter> {
  private static final ExpressionPrinter INSTANCE = new ExpressionPrinter();

  /** How tightly an expression holds together, loosest first. */
  private enum Grip {
    OR,
    AND,
    NOT,
    COMPARISON,
    SUM,
    PRODUCT,
    PREFIX,
    ATOM
  }

  private ExpressionPrinter() {}

  static PrettyPrinter print(Expression expression) {
    return expression.accept(INSTANCE);
  }

  static PrettyPrinter list(List<Expression> expressions) {
    return fill(commas(expressions.stream().map(ExpressionPrinter::print).toList()));
  }

  @Override
  public PrettyPrinter visit(Expression.Literal node) {
    Object value = node.value();
    if (value instanceof String string) {
      return text(PigKeywords.quote(string));
    } else if (value instanceof BigDecimal decimal) {
      return text(decimal.toPlainString() + "BD");
    }
    String suffix =
        value instanceof Long
            ? "L"
            : value instanceof Float ? "F" : value instanceof BigInteger ? "BI" : "";
    return text(value == null ? "NULL" : value + suffix);
  }

  @Override
  public PrettyPrinter visit(Expression.Reference node) {
    return text(node.name());
  }

  @Override
  public PrettyPrinter visit(Expression.Position node) {
    return text("$" + node.index());
  }

  @Override
  public PrettyPrinter visit(Expression.Star node) {
    return text("*");
  }

  @Override
  public PrettyPrinter visit(Expression.Range node) {
    String first = node.first() == null ? "" : print(node.first()).flat();
    String last = node.last() == null ? "" : print(node.last()).flat();
    return text((first + " .. " + last).strip());
  }

  @Override
  public PrettyPrinter visit(Expression.Projection node) {
    PrettyPrinter fields = list(node.fields());
    return PrettyPrinter.glue(
        atLeast(Grip.ATOM, node.base()),
        text("."),
        node.fields().size() == 1 ? fields : fields.parenthesized());
  }

  @Override
  public PrettyPrinter visit(Expression.Lookup node) {
    return atLeast(Grip.ATOM, node.map())
        .then("#" + (node.key() == null ? "NULL" : PigKeywords.quote(node.key())));
  }

  @Override
  public PrettyPrinter visit(Expression.Cast node) {
    return atLeast(Grip.PREFIX, node.operand()).after("(" + node.type() + ") ");
  }

  @Override
  public PrettyPrinter visit(Expression.Negate node) {
    return atLeast(Grip.ATOM, node.operand()).after("-");
  }

  @Override
  public PrettyPrinter visit(Expression.Not node) {
    // Pig cannot parse `NOT (x IN (1, 2))`.
    Grip needed = node.operand() instanceof Expression.In ? Grip.COMPARISON : Grip.ATOM;
    return atLeast(needed, node.operand()).after("NOT ");
  }

  @Override
  public PrettyPrinter visit(Expression.Binary node) {
    Grip own = grip(node);
    boolean logical = own.compareTo(Grip.AND) <= 0;
    Deque<PrettyPrinter> parts = new ArrayDeque<>();
    Expression rest = node;
    while (rest instanceof Expression.Binary link && grip(link) == own) {
      parts.push(operand(own, link.right()).after(link.op().symbol() + " "));
      rest = link.left();
    }
    parts.push(operand(own, rest));
    return logical ? stack(List.copyOf(parts)) : fill(List.copyOf(parts));
  }

  @Override
  public PrettyPrinter visit(Expression.IsNull node) {
    return atLeast(Grip.PREFIX, node.operand()).then(node.negated() ? " IS NOT NULL" : " IS NULL");
  }

  @Override
  public PrettyPrinter visit(Expression.In node) {
    return PrettyPrinter.glue(
        atLeast(Grip.PREFIX, node.operand()),
        list(node.candidates()).parenthesized().after(" IN "));
  }

  @Override
  public PrettyPrinter visit(Expression.Choice node) {
    return stack(
            List.of(
                print(node.condition()),
                value(node.then()).after("? "),
                value(node.otherwise()).after(": ")))
        .parenthesized();
  }

  @Override
  public PrettyPrinter visit(Expression.Case node) {
    List<PrettyPrinter> parts = new ArrayList<>();
    parts.add(node.subject() == null ? text("CASE") : value(node.subject()).after("CASE "));
    for (Expression.When branch : node.branches()) {
      parts.add(
          fill(
              List.of(print(branch.test()).after("WHEN "), value(branch.result()).after("THEN "))));
    }
    if (node.otherwise() != null) {
      parts.add(value(node.otherwise()).after("ELSE "));
    }
    parts.add(text("END"));
    return stack(parts).parenthesized();
  }

  @Override
  public PrettyPrinter visit(Expression.Call node) {
    return list(node.arguments()).parenthesized().after(node.function().text());
  }

  @Override
  public PrettyPrinter visit(Expression.Invoke node) {
    PrettyPrinter receiver =
        node.receiver() == null ? text("&") : print(node.receiver()).parenthesized();
    return PrettyPrinter.glue(
        receiver.after("INVOKE"),
        list(node.arguments()).parenthesized().after(" " + node.method()));
  }

  @Override
  public PrettyPrinter visit(Expression.TupleOf node) {
    return list(node.fields()).parenthesized();
  }

  @Override
  public PrettyPrinter visit(Expression.BagOf node) {
    return list(node.tuples()).after("{").then("}");
  }

  @Override
  public PrettyPrinter visit(Expression.MapOf node) {
    return list(node.keysAndValues()).after("[").then("]");
  }

  /** AND inside OR gets parentheses too, for the reader. */
  private static PrettyPrinter operand(Grip parent, Expression operand) {
    boolean loose = grip(operand).compareTo(parent) <= 0 || grip(operand) == Grip.AND;
    return loose ? print(operand).parenthesized() : print(operand);
  }

  private static PrettyPrinter value(Expression expression) {
    return atLeast(Grip.SUM, expression);
  }

  private static PrettyPrinter atLeast(Grip needed, Expression expression) {
    return grip(expression).compareTo(needed) < 0
        ? print(expression).parenthesized()
        : print(expression);
  }

  private static Grip grip(Expression expression) {
    if (expression instanceof Expression.Binary binary) {
      return switch (binary.op()) {
        case OR -> Grip.OR;
        case AND -> Grip.AND;
        case ADD, SUBTRACT -> Grip.SUM;
        case MULTIPLY, DIVIDE, REMAINDER -> Grip.PRODUCT;
        default -> Grip.COMPARISON;
      };
    } else if (expression instanceof Expression.IsNull || expression instanceof Expression.In) {
      return Grip.COMPARISON;
    } else if (expression instanceof Expression.Not) {
      return Grip.NOT;
    }
    // Two minus signs in a row would start a comment.
    boolean signed =
        expression instanceof Expression.Literal literal
            && literal.value() instanceof Number number
            && number.doubleValue() < 0;
    return signed
            || expression instanceof Expression.Cast
            || expression instanceof Expression.Negate
        ? Grip.PREFIX
        : Grip.ATOM;
  }
}
