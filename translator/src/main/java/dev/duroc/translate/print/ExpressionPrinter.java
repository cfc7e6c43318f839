package dev.duroc.translate.print;

import static dev.duroc.translate.print.PrettyDoc.commas;
import static dev.duroc.translate.print.PrettyDoc.fill;
import static dev.duroc.translate.print.PrettyDoc.stack;
import static dev.duroc.translate.print.PrettyDoc.text;

import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.PigKeywords;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Prints expressions, with the parentheses that Pig needs and those that help a reader. */
final class ExpressionPrinter implements Expression.Visitor<PrettyDoc> {
  private static final ExpressionPrinter INSTANCE = new ExpressionPrinter();

  /** Operator precedence, lowest first. */
  private enum Precedence {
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

  static PrettyDoc print(Expression expression) {
    return expression.accept(INSTANCE);
  }

  static PrettyDoc list(List<Expression> expressions) {
    return fill(commas(expressions.stream().map(ExpressionPrinter::print).toList()));
  }

  @Override
  public PrettyDoc visit(Expression.Literal node) {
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
  public PrettyDoc visit(Expression.Reference node) {
    return text(node.name());
  }

  @Override
  public PrettyDoc visit(Expression.Position node) {
    return text("$" + node.index());
  }

  @Override
  public PrettyDoc visit(Expression.Star node) {
    return text("*");
  }

  @Override
  public PrettyDoc visit(Expression.Range node) {
    String first = node.first() == null ? "" : print(node.first()).flat();
    String last = node.last() == null ? "" : print(node.last()).flat();
    return text((first + " .. " + last).strip());
  }

  @Override
  public PrettyDoc visit(Expression.Projection node) {
    PrettyDoc fields = list(node.fields());
    return PrettyDoc.glue(
        atLeast(Precedence.ATOM, node.base()),
        text("."),
        node.fields().size() == 1 ? fields : fields.parenthesized());
  }

  @Override
  public PrettyDoc visit(Expression.Lookup node) {
    return atLeast(Precedence.ATOM, node.map())
        .append("#" + (node.key() == null ? "NULL" : PigKeywords.quote(node.key())));
  }

  @Override
  public PrettyDoc visit(Expression.Cast node) {
    Schema fields = node.type().is(TypeKind.BAG) ? node.type().fields() : null;
    String type =
        fields == null ? node.type().toString() : "bag{tuple(" + fields.get(0).type() + ")}";
    return atLeast(Precedence.PREFIX, node.operand()).prepend("(" + type + ") ");
  }

  @Override
  public PrettyDoc visit(Expression.Negate node) {
    return atLeast(Precedence.ATOM, node.operand()).prepend("-");
  }

  @Override
  public PrettyDoc visit(Expression.Not node) {
    // Pig cannot parse `NOT (x IN (1, 2))`.
    Precedence needed =
        node.operand() instanceof Expression.In ? Precedence.COMPARISON : Precedence.ATOM;
    return atLeast(needed, node.operand()).prepend("NOT ");
  }

  @Override
  public PrettyDoc visit(Expression.Binary node) {
    Precedence own = precedence(node);
    boolean logical = own.compareTo(Precedence.AND) <= 0;
    Deque<PrettyDoc> parts = new ArrayDeque<>();
    Expression rest = node;
    while (rest instanceof Expression.Binary link && precedence(link) == own) {
      parts.push(operand(own, link.right()).prepend(link.op().symbol() + " "));
      rest = link.left();
    }
    parts.push(operand(own, rest));
    return logical ? stack(List.copyOf(parts)) : fill(List.copyOf(parts));
  }

  @Override
  public PrettyDoc visit(Expression.IsNull node) {
    return atLeast(Precedence.PREFIX, node.operand())
        .append(node.negated() ? " IS NOT NULL" : " IS NULL");
  }

  @Override
  public PrettyDoc visit(Expression.In node) {
    return PrettyDoc.glue(
        atLeast(Precedence.PREFIX, node.operand()),
        list(node.candidates()).parenthesized().prepend(" IN "));
  }

  @Override
  public PrettyDoc visit(Expression.Bincond node) {
    return stack(
            List.of(
                print(node.condition()),
                value(node.then()).prepend("? "),
                value(node.otherwise()).prepend(": ")))
        .parenthesized();
  }

  @Override
  public PrettyDoc visit(Expression.Case node) {
    List<PrettyDoc> parts = new ArrayList<>();
    parts.add(node.subject() == null ? text("CASE") : value(node.subject()).prepend("CASE "));
    for (Expression.When branch : node.branches()) {
      parts.add(
          fill(
              List.of(
                  print(branch.test()).prepend("WHEN "), value(branch.result()).prepend("THEN "))));
    }
    if (node.otherwise() != null) {
      parts.add(value(node.otherwise()).prepend("ELSE "));
    }
    parts.add(text("END"));
    return stack(parts).parenthesized();
  }

  @Override
  public PrettyDoc visit(Expression.Call node) {
    return list(node.arguments()).parenthesized().prepend(node.function().text());
  }

  @Override
  public PrettyDoc visit(Expression.Invoke node) {
    PrettyDoc receiver =
        node.receiver() == null ? text("&") : print(node.receiver()).parenthesized();
    return PrettyDoc.glue(
        receiver.prepend("INVOKE"),
        list(node.arguments()).parenthesized().prepend(" " + node.method()));
  }

  @Override
  public PrettyDoc visit(Expression.TupleOf node) {
    return list(node.fields()).parenthesized();
  }

  @Override
  public PrettyDoc visit(Expression.BagOf node) {
    return list(node.tuples()).prepend("{").append("}");
  }

  @Override
  public PrettyDoc visit(Expression.MapOf node) {
    return list(node.keysAndValues()).prepend("[").append("]");
  }

  /** Parenthesises an operand if necessary. AND inside OR gets parentheses too, for readability. */
  private static PrettyDoc operand(Precedence parent, Expression operand) {
    boolean loose =
        precedence(operand).compareTo(parent) <= 0 || precedence(operand) == Precedence.AND;
    return loose ? print(operand).parenthesized() : print(operand);
  }

  private static PrettyDoc value(Expression expression) {
    return atLeast(Precedence.SUM, expression);
  }

  private static PrettyDoc atLeast(Precedence needed, Expression expression) {
    return precedence(expression).compareTo(needed) < 0
        ? print(expression).parenthesized()
        : print(expression);
  }

  private static Precedence precedence(Expression expression) {
    if (expression instanceof Expression.Binary binary) {
      return switch (binary.op()) {
        case OR -> Precedence.OR;
        case AND -> Precedence.AND;
        case ADD, SUBTRACT -> Precedence.SUM;
        case MULTIPLY, DIVIDE, REMAINDER -> Precedence.PRODUCT;
        default -> Precedence.COMPARISON;
      };
    } else if (expression instanceof Expression.IsNull || expression instanceof Expression.In) {
      return Precedence.COMPARISON;
    } else if (expression instanceof Expression.Not) {
      return Precedence.NOT;
    }
    // Two minus signs in a row would start a comment.
    boolean signed =
        expression instanceof Expression.Literal literal
            && literal.value() instanceof Number number
            && number.doubleValue() < 0;
    return signed
            || expression instanceof Expression.Cast
            || expression instanceof Expression.Negate
        ? Precedence.PREFIX
        : Precedence.ATOM;
  }
}
