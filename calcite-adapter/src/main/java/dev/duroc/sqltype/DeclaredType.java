package dev.duroc.sqltype;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;

/**
 * A type with its modifiers, as a column definition or a cast declares it.
 *
 * @param precision the number of characters, digits or places, or {@link SqlType#UNLIMITED}
 */
public record DeclaredType(SqlType type, int precision, int scale) {
  public RelDataType toType(RelDataTypeFactory types) {
    return type.create(types, precision, scale);
  }

  /** Fails if a type has more than {@code max} modifiers. */
  static void checkCount(SqlType type, List<Integer> modifiers, int max) {
    if (modifiers.size() > max) {
      String limit = max == 0 ? "no modifier" : "at most " + max + " in parentheses";
      throw Diagnostic.error(
              ErrorCode.TYPE_MISMATCH, "the type " + type.label() + " takes " + limit)
          .fix(max == 0 ? "leave out the parentheses" : "leave out the last number")
          .toException();
    }
  }

  /** Returns a modifier, or fails if it is out of range. */
  static int checkRange(String what, int modifier, int min, int max) {
    if (modifier < min || modifier > max) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "the " + what + " cannot be " + modifier)
          .fix("give an integer from " + min + " to " + max)
          .toException();
    }
    return modifier;
  }
}
