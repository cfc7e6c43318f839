package dev.duroc.translate.pig.expression;

import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.builtin.type.PigType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Terms that Pig compares as keys, or unites, and that must so be held in just the same way. */
public final class Keys {
  private Keys() {}

  /** Terms of a SQL type, all in one Pig type. */
  public static List<Term> alike(List<Term> terms, RelDataType type) {
    if (SqlTypeUtil.isNumeric(type) || terms.stream().map(Term::type).distinct().count() == 1) {
      return Numbers.alike(terms);
    }
    return terms.stream().map(term -> term.cast(Terms.pigType(type))).toList();
  }

  /** The two sides of an equality, as keys that are equal just where it holds. */
  public static List<Term> pair(
      Term left, RelDataType leftType, Term right, RelDataType rightType, Remarks remarks) {
    if (Numbers.isWhole(left) && Numbers.isWhole(right)) {
      return List.of(left, right);
    }
    boolean leftIsFiner =
        SqlTypeUtil.isDecimal(leftType)
            && (DurocTypeSystem.isUnconstrained(leftType)
                || !SqlTypeUtil.isDecimal(rightType)
                || (!DurocTypeSystem.isUnconstrained(rightType)
                    && leftType.getScale() >= rightType.getScale()));
    RelDataType type = leftIsFiner ? leftType : rightType;
    return alike(List.of(left, right), type).stream()
        .map(term -> Numbers.asKey(term, type, remarks))
        .toList();
  }

  /** Two keys in place of one, by which NULL meets NULL. */
  public static List<Term> matchingNull(Term key, Remarks remarks) {
    remarks.note(
        "NULL must match NULL here, and to Pig it never does. So join on a flag and a stand-in.");
    Term standIn =
        switch (key.type().kind()) {
          case CHARARRAY -> Term.literal("");
          case BOOLEAN -> Term.literal(false);
          case DATETIME -> Term.call("ToDate", PigType.DATETIME, Term.literal(0L));
          default -> Numbers.as(key.type(), Term.literal(0));
        };
    return List.of(key.nullFlag(), ChoiceTerms.coalesce(key, standIn));
  }
}
