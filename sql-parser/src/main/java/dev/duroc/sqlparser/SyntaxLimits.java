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

  /** The terms of a query, once the operands that its syntax repeats have been copied. */
  public static final int MAX_TERMS = 1_000_000;

  /** The operators of a plan, with a WITH query counted at each reference. */
  public static final int MAX_OPERATORS = 200_000;

  /** The columns that a SELECT may have beyond those of the tables that the query reads. */
  public static final int MAX_EXTRA_COLUMNS = 2_000;

  /** The views that one view reads, directly or not, counted at each reference. */
  public static final int MAX_VIEW_REFERENCES = 1_000;

  private SyntaxLimits() {}

  public static DurocException tooDeep(Span where) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply")
        .at(where)
        .fix("name its parts with WITH, and write a long chain of ORs as `IN (...)`")
        .toException();
  }

  static DurocException tooMany(String what, int limit, Span where) {
    return exceeded(what, limit, where).toException();
  }

  public static DurocException tooMany(String what, int limit, Span where, String fix) {
    return exceeded(what, limit, where).fix(fix).toException();
  }

  private static Diagnostic exceeded(String what, int limit, Span where) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "the query has too many " + what)
        .at(where)
        .because("the limit is " + limit);
  }
}
