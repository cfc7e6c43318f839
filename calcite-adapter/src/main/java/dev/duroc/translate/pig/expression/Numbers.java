package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;

/** Brings numbers to the Pig type that an operation needs. */
final class Numbers {
  private static final List<PigType> WIDENING =
      List.of(PigType.INT, PigType.LONG, PigType.BIGDECIMAL, PigType.FLOAT, PigType.DOUBLE);

  private Numbers() {}

  static boolean isWhole(Term term) {
    return term.type().equals(PigType.INT) || term.type().equals(PigType.LONG);
  }

  static PigType widest(List<Term> terms) {
    return terms.stream()
        .map(Term::type)
        .max(Comparator.comparingInt(WIDENING::indexOf))
        .orElseThrow();
  }

  /** The term in another type: a constant is written anew, and anything else is cast. */
  static Term as(PigType type, Term term) {
    if (term.type().equals(type) || !(term.constant() instanceof Number number)) {
      return term.cast(type);
    }
    return switch (type.kind()) {
      case LONG -> Term.literal(number.longValue());
      case DOUBLE -> Term.literal(number.doubleValue());
      case BIGDECIMAL -> Term.literal(new BigDecimal(number.toString()));
      default -> term.cast(type);
    };
  }

  /** The terms, all of one type. Those that are not numbers are of one type already. */
  static List<Term> alike(List<Term> terms) {
    List<Term> typed = terms.stream().filter(term -> !term.isNullLiteral()).toList();
    PigType type = widest(typed.isEmpty() ? terms : typed);
    return terms.stream().map(term -> as(type, term)).toList();
  }

  /**
   * An operation that Pig works out in the type {@code within}. Pig widens one operand to meet the
   * other by itself, so no more is written than that needs.
   */
  static Term operate(Term left, Expression.Op op, Term right, PigType within, PigType result) {
    boolean castRight =
        right.type().equals(within) || (!left.type().equals(within) && right.constant() != null);
    Term anchor = as(within, castRight ? right : left);
    Term other = castRight ? left : right;
    if (anchor.constant() != null && other.constant() == null && other.type().equals(within)) {
      anchor = beside(within, anchor);
    } else {
      other =
          anchor.constant() == null
              ? beside(within, other)
              : isWhole(other) ? other : as(within, other);
    }
    return castRight ? other.apply(op, anchor, result) : anchor.apply(op, other, result);
  }

  /** A term for the other side of an operand of this type, as plainly as it can be written. */
  static Term beside(PigType type, Term term) {
    if (term.constant() instanceof BigDecimal decimal && type.equals(PigType.BIGDECIMAL)) {
      double plain = decimal.doubleValue();
      return Double.isFinite(plain) && BigDecimal.valueOf(plain).compareTo(decimal) == 0
          ? Term.literal(plain)
          : term;
    }
    return isWhole(term) ? term : as(type, term);
  }

  /** Adds a constant to a whole number, merging it with one that is being added already. */
  static Term plus(Term term, long addend) {
    if (term.constant() instanceof Number number) {
      return Literals.whole(number.longValue() + addend);
    }
    if (term.expression() instanceof Expression.Binary sum
        && (sum.op() == Expression.Op.ADD || sum.op() == Expression.Op.SUBTRACT)
        && sum.right() instanceof Expression.Literal literal
        && literal.value() instanceof Integer earlier) {
      return plus(
          new Term(sum.left(), term.type(), term.nullWhen()),
          addend + (sum.op() == Expression.Op.ADD ? earlier : -earlier));
    }
    Expression.Op op = addend < 0 ? Expression.Op.SUBTRACT : Expression.Op.ADD;
    return addend == 0 ? term : term.apply(op, Literals.whole(Math.abs(addend)), term.type());
  }

  static Term asKey(Term term, RelDataType type, Remarks remarks) {
    if (!term.type().equals(PigType.BIGDECIMAL)) {
      return term;
    }
    if (DurocTypeSystem.isUnconstrained(type)) {
      remarks.note(
          "As bigdecimals 1.5 and 1.50 would be two keys to Pig, but as doubles they are one.");
      return term.cast(PigType.DOUBLE);
    }
    if (type.getScale() == 0) {
      return term;
    }
    remarks.note(
        "1.5 and 1.50 would be two keys to Pig. Adding zero gives all values the same places.");
    return term.apply(
        Expression.Op.ADD, Term.literal(BigDecimal.valueOf(0, type.getScale())), term.type());
  }
}
