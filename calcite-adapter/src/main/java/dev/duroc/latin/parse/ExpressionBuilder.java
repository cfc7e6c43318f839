package dev.duroc.latin.parse;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.grammar.PigLatinBaseVisitor;
import dev.duroc.latin.grammar.PigLatinLexer;
import dev.duroc.latin.grammar.PigLatinParser.ArgumentContext;
import dev.duroc.latin.grammar.PigLatinParser.ArgumentsContext;
import dev.duroc.latin.grammar.PigLatinParser.BagContext;
import dev.duroc.latin.grammar.PigLatinParser.BracesContext;
import dev.duroc.latin.grammar.PigLatinParser.BracketsContext;
import dev.duroc.latin.grammar.PigLatinParser.CallContext;
import dev.duroc.latin.grammar.PigLatinParser.CaseOfContext;
import dev.duroc.latin.grammar.PigLatinParser.ColumnContext;
import dev.duroc.latin.grammar.PigLatinParser.ConjunctionContext;
import dev.duroc.latin.grammar.PigLatinParser.EntryContext;
import dev.duroc.latin.grammar.PigLatinParser.ExpressionContext;
import dev.duroc.latin.grammar.PigLatinParser.InvokeContext;
import dev.duroc.latin.grammar.PigLatinParser.LiteralContext;
import dev.duroc.latin.grammar.PigLatinParser.NegationContext;
import dev.duroc.latin.grammar.PigLatinParser.ParenthesesContext;
import dev.duroc.latin.grammar.PigLatinParser.PredicateContext;
import dev.duroc.latin.grammar.PigLatinParser.ProductContext;
import dev.duroc.latin.grammar.PigLatinParser.ProjectionContext;
import dev.duroc.latin.grammar.PigLatinParser.SumContext;
import dev.duroc.latin.grammar.PigLatinParser.UnaryContext;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Expression.Op;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.Arrays;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds expressions from their parse trees. */
final class ExpressionBuilder extends PigLatinBaseVisitor<Expression> {
  /**
   * The maximum height of an expression tree, which a long chain of operators such as a sum can
   * reach.
   */
  private static final int MAX_HEIGHT = 500;

  private final PigTokenStream tokens;
  private int height;

  ExpressionBuilder(PigTokenStream tokens) {
    this.tokens = tokens;
  }

  ImmutableList<Expression> all(List<? extends ParserRuleContext> rules) {
    return rules.stream().map(this::visit).collect(toImmutableList());
  }

  ImmutableList<Expression> all(@Nullable ArgumentsContext arguments) {
    return arguments == null ? ImmutableList.of() : all(arguments.argument());
  }

  private @Nullable Expression optional(@Nullable ParserRuleContext rule) {
    return rule == null ? null : visit(rule);
  }

  @Override
  public Expression visitArgument(ArgumentContext argument) {
    if (argument.expression() != null) {
      return visit(argument.expression());
    }
    return argument.column().isEmpty()
        ? new Expression.Star(tokens.span(argument))
        : new Expression.Range(
            tokens.span(argument), optional(argument.first), optional(argument.last));
  }

  @Override
  public Expression visitExpression(ExpressionContext disjunction) {
    return balanced(Op.OR, all(disjunction.conjunction()));
  }

  @Override
  public Expression visitConjunction(ConjunctionContext conjunction) {
    return balanced(Op.AND, all(conjunction.negation()));
  }

  /**
   * Builds a balanced tree, because generated scripts contain thousands of ORs and the grouping
   * does not affect the result.
   */
  private static Expression balanced(Op op, List<Expression> operands) {
    if (operands.size() == 1) {
      return operands.get(0);
    }
    int half = (operands.size() + 1) / 2;
    Expression left = balanced(op, operands.subList(0, half));
    Expression right = balanced(op, operands.subList(half, operands.size()));
    return new Expression.Binary(left.span().to(right.span()), op, left, right);
  }

  @Override
  public Expression visitNegation(NegationContext negation) {
    return negation.NOT() == null
        ? visit(negation.predicate())
        : new Expression.Not(tokens.span(negation), visit(negation.negation()));
  }

  @Override
  public Expression visitPredicate(PredicateContext predicate) {
    Expression left = visit(predicate.sum(0));
    if (predicate.IS() != null) {
      return new Expression.IsNull(tokens.span(predicate), left, predicate.NOT() != null);
    } else if (predicate.IN() != null) {
      return new Expression.In(tokens.span(predicate), left, all(predicate.expression()));
    } else if (predicate.comparator() != null) {
      return new Expression.Binary(
          tokens.span(predicate),
          op(predicate.comparator().getStart()),
          left,
          visit(predicate.sum(1)));
    }
    return left;
  }

  @Override
  public Expression visitSum(SumContext sum) {
    return leftToRight(sum.product(), sum.operators);
  }

  @Override
  public Expression visitProduct(ProductContext product) {
    return leftToRight(product.unary(), product.operators);
  }

  private Expression leftToRight(
      List<? extends ParserRuleContext> operands, List<Token> operators) {
    increaseHeight(operators.size(), operands.get(0));
    Expression result = visit(operands.get(0));
    for (int i = 0; i < operators.size(); i++) {
      ParserRuleContext right = operands.get(i + 1);
      result =
          new Expression.Binary(
              tokens.span(operands.get(0).getStart(), right.getStop()),
              op(operators.get(i)),
              result,
              visit(right));
    }
    height -= operators.size();
    return result;
  }

  private void increaseHeight(int levels, ParserRuleContext at) {
    height += levels;
    if (height > MAX_HEIGHT) {
      throw PigSyntaxErrors.tooDeep(tokens.span(at), MAX_HEIGHT);
    }
  }

  private static Op op(Token token) {
    return switch (token.getType()) {
      case PigLatinLexer.EQ -> Op.EQUAL;
      case PigLatinLexer.NEQ -> Op.NOT_EQUAL;
      case PigLatinLexer.LT -> Op.LESS;
      case PigLatinLexer.LTE -> Op.LESS_OR_EQUAL;
      case PigLatinLexer.GT -> Op.GREATER;
      case PigLatinLexer.GTE -> Op.GREATER_OR_EQUAL;
      default ->
          Arrays.stream(Op.values())
              .filter(op -> op.symbol().equalsIgnoreCase(token.getText()))
              .findFirst()
              .orElseThrow();
    };
  }

  @Override
  public Expression visitUnary(UnaryContext unary) {
    Span span = tokens.span(unary);
    if (unary.primary() != null) {
      return project(unary.primary(), unary.projection());
    } else if (unary.namedType() != null) {
      return new Expression.Cast(
          span, new TypeBuilder(tokens).named(unary.namedType()), visit(unary.unary()));
    } else if (unary.mapBody() != null) {
      return new Expression.Cast(
          span, new TypeBuilder(tokens).map(unary.mapBody()), visit(unary.unary()));
    }
    return new Expression.Negate(span, visit(unary.unary()));
  }

  @Override
  public Expression visitBag(BagContext bag) {
    return project(bag.column(), bag.projection());
  }

  private Expression project(ParserRuleContext base, List<ProjectionContext> projections) {
    increaseHeight(projections.size(), base);
    Expression result = visit(base);
    for (ProjectionContext projection : projections) {
      Span span = tokens.span(base.getStart(), projection.getStop());
      if (projection.column().isEmpty()) {
        result =
            new Expression.Lookup(
                span,
                result,
                projection.STRING() == null ? null : tokens.text(projection.STRING()).value());
      } else {
        result = new Expression.Projection(span, result, all(projection.column()));
      }
    }
    height -= projections.size();
    return result;
  }

  @Override
  public Expression visitColumn(ColumnContext column) {
    Span span = tokens.span(column);
    if (column.POSITION() != null) {
      return new Expression.Position(
          span, NumberLiteralParser.parseInt(column.getText().substring(1), span));
    }
    return new Expression.Reference(span, column.getText());
  }

  @Override
  public Expression visitLiteral(LiteralContext literal) {
    Span span = tokens.span(literal);
    Token token = literal.getStart();
    Object value =
        switch (token.getType()) {
          case PigLatinLexer.NULL -> null;
          case PigLatinLexer.TRUE -> true;
          case PigLatinLexer.FALSE -> false;
          case PigLatinLexer.STRING -> tokens.text(literal.STRING()).value();
          default -> NumberLiteralParser.value(token, span);
        };
    return new Expression.Literal(span, value);
  }

  @Override
  public Expression visitCall(CallContext call) {
    return new Expression.Call(
        tokens.span(call), tokens.name(call.functionName()), all(call.arguments()));
  }

  @Override
  public Expression visitInvoke(InvokeContext call) {
    return new Expression.Invoke(
        tokens.span(call),
        optional(call.receiver),
        tokens.name(call.functionName()),
        all(call.arguments()));
  }

  @Override
  public Expression visitCaseOf(CaseOfContext choice) {
    ImmutableList<Expression.When> branches =
        choice.when().stream()
            .map(when -> new Expression.When(visit(when.expression(0)), visit(when.expression(1))))
            .collect(toImmutableList());
    return new Expression.Case(
        tokens.span(choice), optional(choice.subject), branches, optional(choice.otherwise));
  }

  @Override
  public Expression visitParentheses(ParenthesesContext parentheses) {
    Span span = tokens.span(parentheses);
    ImmutableList<Expression> inside = all(parentheses.arguments());
    if (!parentheses.expression().isEmpty()) {
      if (inside.size() > 1) {
        throw SyntaxErrorContext.error(
                "a conditional with `?` needs parentheses of its own",
                inside.get(inside.size() - 1).span())
            .fix("write `(condition ? a : b)`")
            .toException();
      }
      return new Expression.Bincond(
          span, inside.get(0), visit(parentheses.expression(0)), visit(parentheses.expression(1)));
    }
    // In Pig (x) is x, but (1) is a tuple that holds 1.
    boolean groups =
        inside.size() == 1
            && !Expression.isConstant(inside.get(0))
            && parentheses.arguments().argument(0).expression() != null;
    return groups ? inside.get(0) : new Expression.TupleOf(span, inside);
  }

  @Override
  public Expression visitBraces(BracesContext braces) {
    return new Expression.BagOf(tokens.span(braces), all(braces.arguments()));
  }

  @Override
  public Expression visitBrackets(BracketsContext brackets) {
    ImmutableList.Builder<Expression> parts =
        ImmutableList.<Expression>builder().addAll(all(brackets.arguments()));
    for (EntryContext entry : brackets.entry()) {
      StringLiteral key = tokens.text(entry.STRING());
      parts.add(new Expression.Literal(key.span(), key.value()), visit(entry.unary()));
    }
    return new Expression.MapOf(tokens.span(brackets), parts.build());
  }
}
