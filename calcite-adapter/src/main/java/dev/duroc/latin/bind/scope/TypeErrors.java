package dev.duroc.latin.bind.scope;

import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.DATETIME;

import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Expression;

/** Builds the errors for type mismatches. */
public final class TypeErrors {
  private TypeErrors() {}

  public static Diagnostic mismatch(String summary, Span span) {
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, summary).at(span);
  }

  /** Describes a value's type, as in {@code `name` is a chararray}. */
  public static String typeOf(NamedExpression value) {
    PigType type = value.type();
    return value.quoted()
        + " is "
        + type.kind().withArticle()
        + (type.contents() == null ? "" : " " + type);
  }

  public static DurocException incomparable(
      Scope scope, Expression.Binary comparison, NamedExpression left, NamedExpression right) {
    boolean literalLeft = left.expression() instanceof BoundExpression.Constant;
    NamedExpression field = literalLeft ? right : left;
    NamedExpression other = literalLeft ? left : right;
    String symbol = comparison.op().symbol();
    String fix = "cast one side to the other's type";
    if (field.kind() == TypeKind.BAG) {
      fix =
          "compare an aggregate of the bag, such as `MAX("
              + field.span().text()
              + ")`, or FLATTEN it first";
    } else if (field.kind() == other.kind()) {
      fix = "only `==` and `!=` can compare these";
    } else if (field.kind() == TypeKind.DATETIME && other.kind() == TypeKind.CHARARRAY) {
      fix = "make the text a datetime: `ToDate(" + other.span().text() + ")`";
    } else if (other.expression() instanceof BoundExpression.Constant constant
        && constant.value() instanceof String text
        && field.kind().isNumber()
        && text.matches("-?\\d+(\\.\\d+)?")) {
      String test =
          literalLeft
              ? text + " " + symbol + " " + right.span().text()
              : left.span().text() + " " + symbol + " " + text;
      // A value in an IN list or a CASE branch has no comparison operator of its own.
      fix = "drop the quotes: `" + (comparison.span().equals(other.span()) ? text : test) + "`";
    } else if (field.kind() == TypeKind.CHARARRAY && other.kind().isNumber()) {
      fix = "to compare as numbers, write `(" + other.kind() + ")" + field.span().text() + "`";
    } else if (other.expression() instanceof BoundExpression.Apply
        && other.kind() == TypeKind.TUPLE) {
      fix = "a constant in parentheses is a tuple: drop them";
    }
    return mismatch(
            "cannot compare " + inWords(left.kind()) + " with " + inWords(right.kind()),
            other.span())
        .because(declaration(scope, field))
        .fix(fix)
        .toException();
  }

  private static String inWords(TypeKind kind) {
    return kind == TypeKind.CHARARRAY ? "text" : kind.withArticle();
  }

  private static String declaration(Scope scope, NamedExpression value) {
    BoundRelation origin = scope.relation().origin();
    if (origin.node() instanceof BoundOperator.Load load
        && value.expression() instanceof BoundExpression.FieldAccess field
        && field.tuple().equals(origin.row())
        && field.position() < load.declarations().size()) {
      return value.quoted()
          + " is declared "
          + value.kind()
          + " on line "
          + load.declarations().get(field.position()).line();
    }
    return typeOf(value);
  }

  public static DurocException notANumber(String symbol, NamedExpression value) {
    String text = value.span().text();
    String fix =
        switch (value.kind()) {
          case CHARARRAY ->
              (symbol.equals("+") ? "join text with `CONCAT(a, b)`, or " : "")
                  + "make it a number: `(double)"
                  + text
                  + "`";
          case BAG ->
              "do the arithmetic in a FOREACH before the GROUP, or on an aggregate such as `SUM("
                  + text
                  + ")`";
          case DATETIME -> "use `AddDuration` or `DaysBetween`";
          case TUPLE ->
              text.startsWith("(")
                  ? "a constant in parentheses is a tuple: drop them"
                  : "choose one field: `" + text + ".$0`";
          case MAP -> "choose one value: `" + text + "#'key'`";
          default -> "make it a number: `(int)" + text + "`";
        };
    return mismatch("`" + symbol + "` needs numbers", value.span())
        .because(typeOf(value))
        .fix(fix)
        .toException();
  }

  public static DurocException nonIntegerRemainder(
      NamedExpression left, NamedExpression right, TypeKind kind) {
    NamedExpression culprit =
        left.kind() == kind || left.kind() == TypeKind.BYTEARRAY ? left : right;
    return mismatch("`%` needs integers", culprit.span())
        .because(typeOf(culprit))
        .fix("cast it: `(long)" + culprit.span().text() + "`")
        .toException();
  }

  public static DurocException branchTypeMismatch(NamedExpression first, NamedExpression other) {
    return mismatch("the branches of this conditional have different types", other.span())
        .because(typeOf(first) + ", but " + typeOf(other))
        .fix("cast one to the other's type")
        .toException();
  }

  public static DurocException notACondition(NamedExpression value) {
    return mismatch("this is not a condition", value.span())
        .because(typeOf(value) + ", not true or false")
        .fix("compare it with something, or test it with `IS NOT NULL`")
        .toException();
  }

  /** Builds the error for an OR with a bare value, as in {@code dno == 10 OR 20}. */
  public static DurocException bareOrOperand(Expression.Binary test, Expression other) {
    return mismatch("each side of OR must be a complete condition", other.span())
        .fix(
            "write `%s IN (%s, %s)`"
                .formatted(
                    test.left().span().text(), test.right().span().text(), other.span().text()))
        .toException();
  }

  public static DurocException impossibleCast(NamedExpression value, PigType type) {
    String fix =
        switch (value.kind()) {
          case BAG ->
              type.is(TypeKind.BAG)
                  ? "give a type for each of its fields"
                  : "aggregate the bag, or FLATTEN it first";
          case TUPLE ->
              type.is(TypeKind.TUPLE)
                  ? "give a type for each of its fields"
                  : "choose one field, as in `" + value.span().text() + ".$0`";
          case MAP -> "choose one value, as in `" + value.span().text() + "#'key'`";
          default ->
              type.kind().isComplex()
                  ? "declare the type in LOAD, or build the value with TOTUPLE, TOBAG or TOMAP"
                  : "leave the cast out";
        };
    return mismatch(
            "cannot cast "
                + value.kind().withArticle()
                + " to "
                + (type.kind() == value.kind() ? type : type.kind()),
            value.span())
        .because(typeOf(value))
        .fix(fix)
        .toException();
  }

  /** Builds the error for an operand whose type is not the one that {@code operator} needs. */
  public static DurocException needs(
      String operator, String expected, NamedExpression value, String fix) {
    return mismatch(operator + " needs " + expected, value.span())
        .because(typeOf(value))
        .fix(fix)
        .toException();
  }
}
