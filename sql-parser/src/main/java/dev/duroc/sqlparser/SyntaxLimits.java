package dev.duroc.sqlparser;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;

/** The limits on a statement's size, which bound the time and the stack that planning takes. */
public final class SyntaxLimits {
  static final int MAX_PARENTHESES = 100;

  /** The depth of an expression, or the length of a chain of joins or set operations. */
  static final int MAX_DEPTH = 1_000;

  static final int MAX_GROUPING_SETS = 4_096;
  static final int MAX_PARAMETERS = 65_535;

  private SyntaxLimits() {}

  public static DurocException tooDeep(Span where) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply")
        .at(where)
        .fix("name its parts with WITH, and write a long chain of ORs as `IN (...)`")
        .toException();
  }

  static DurocException tooMany(String what, int limit, Span where) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the query has too many " + what)
        .at(where)
        .because("the limit is " + limit)
        .toException();
  }
}
