package dev.duroc.translate.print;

import static dev.duroc.translate.print.Layout.commas;
import static dev.duroc.translate.print.Layout.fill;
import static dev.duroc.translate.print.Layout.stack;
import static dev.duroc.translate.print.Layout.text;

import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Lexicon;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Prints expressions, with the parentheses that Pig needs and those that help a reader. */
final class ExpressionPrinter implements Expression.Visitor<Layout> {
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

  static Layout print(Expression expression) {
    return expression.accept(INSTANCE);
  }

  static Layout list(List<Expression> expressions) {
    return fill(commas(expressions.stream().map(ExpressionPrinter::print).toList()));
  }

  @Override
  public Layout visit(Expression.Literal node) {
    Object value = node.value();
    if (value instanceof String string) {
      return text(Lexicon.quote(string));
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
  public Layout visit(Expression.Reference node) {
    return text(node.name());
  }

  @Override
  public Layout visit(Expression.Position node) {
    return text("$" + node.index());
  }

  @Override
  public Layout visit(Expression.Star node) {
    return text("*");
  }

  @Override
  public Layout visit(Expression.Range node) {
    String first = node.first() == null ? "" : print(node.first()).flat();
    String last = node.last() == null ? "" : print(node.last()).flat();
    return text((first + " .. " + last).strip());
  }

  @Override
  public Layout visit(Expression.Projection node) {
    Layout fields = list(node.fields());
    return Layout.glue(
        atLeast(Grip.ATOM, node.base()),
        text("."),
        node.fields().size() == 1 ? fields : fields.parenthesized());
  }

  @Override
  public Layout visit(Expression.Lookup node) {
    return atLeast(Grip.ATOM, node.map())
        .then("#" + (node.key() == null ? "NULL" : Lexicon.quote(node.key())));
  }

  @Override
  public Layout visit(Expression.Cast node) {
    return atLeast(Grip.PREFIX, node.operand()).after("(" + node.type() + ") ");
  }

  @Override
  public Layout visit(Expression.Negate node) {
    return atLeast(Grip.ATOM, node.operand()).after("-");
  }

  @Override
  public Layout visit(Expression.Not node) {
    // Pig cannot parse `NOT (x IN (1, 2))`.
    Grip needed = node.operand() instanceof Expression.In ? Grip.COMPARISON : Grip.ATOM;
    return atLeast(needed, node.operand()).after("NOT ");
  }

  @Override
  public Layout visit(Expression.Binary node) {
    Grip own = grip(node);
    boolean logical = own.compareTo(Grip.AND) <= 0;
    Deque<Layout> parts = new ArrayDeque<>();
    Expression rest = node;
    while (rest instanceof Expression.Binary link && grip(link) == own) {
      parts.push(operand(own, link.right()).after(link.op().symbol() + " "));
      rest = link.left();
    }
    parts.push(operand(own, rest));
    return logical ? stack(List.copyOf(parts)) : fill(List.copyOf(parts));
  }

  @Override
  public Layout visit(Expression.IsNull node) {
    return atLeast(Grip.PREFIX, node.operand()).then(node.negated() ? " IS NOT NULL" : " IS NULL");
  }

  @Override
  public Layout visit(Expression.In node) {
    return Layout.glue(
        atLeast(Grip.PREFIX, node.operand()),
        list(node.candidates()).parenthesized().after(" IN "));
  }

  @Override
  public Layout visit(Expression.Choice node) {
    return stack(
            List.of(
                print(node.condition()),
                value(node.then()).after("? "),
                value(node.otherwise()).after(": ")))
        .parenthesized();
  }

  @Override
  public Layout visit(Expression.Case node) {
    List<Layout> parts = new ArrayList<>();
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
  public Layout visit(Expression.Call node) {
    return list(node.arguments()).parenthesized().after(node.function().text());
  }

  @Override
  public Layout visit(Expression.Invoke node) {
    Layout receiver = node.receiver() == null ? text("&") : print(node.receiver()).parenthesized();
    return Layout.glue(
        receiver.after("INVOKE"),
        list(node.arguments()).parenthesized().after(" " + node.method()));
  }

  @Override
  public Layout visit(Expression.TupleOf node) {
    return list(node.fields()).parenthesized();
  }

  @Override
  public Layout visit(Expression.BagOf node) {
    return list(node.tuples()).after("{").then("}");
  }

  @Override
  public Layout visit(Expression.MapOf node) {
    return list(node.keysAndValues()).after("[").then("]");
  }

  /** AND inside OR gets parentheses too, for the reader. */
  private static Layout operand(Grip parent, Expression operand) {
    boolean loose = grip(operand).compareTo(parent) <= 0 || grip(operand) == Grip.AND;
    return loose ? print(operand).parenthesized() : print(operand);
  }

  private static Layout value(Expression expression) {
    return atLeast(Grip.SUM, expression);
  }

  private static Layout atLeast(Grip needed, Expression expression) {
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
