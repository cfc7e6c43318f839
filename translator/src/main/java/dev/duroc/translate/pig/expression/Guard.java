package dev.duroc.translate.pig.expression;

/**
 * Code that makes a script right for rows that most data does not have. An exact script has every
 * guard that the tables' declarations call for, and a textbook script those that its data needs.
 *
 * @param subject the column or relation that is guarded, or the empty string for all of them
 */
public record Guard(Kind kind, String subject) {
  public static final Guard QUOTES = new Guard(Kind.QUOTES, "");
  public static final Guard DECIMALS = new Guard(Kind.DECIMALS, "");
  static final Guard HALVES = new Guard(Kind.HALVES, "");
  static final Guard LINE_BREAKS = new Guard(Kind.LINE_BREAKS, "");
  static final Guard SHORT_TEXT = new Guard(Kind.SHORT_TEXT, "");
  static final Guard WHITESPACE = new Guard(Kind.WHITESPACE, "");

  /** What a guard is against. */
  public enum Kind {
    /** Piggybank's CSV loader, in place of PigStorage. */
    QUOTES("no field is quoted"),
    /** Turns the CSV loader's {@code ''} into NULL. */
    EMPTY_FIELDS("no empty field in %s changes the result"),
    /** Sort flags, and the tests for NULL in CASE, NOT IN, INTERSECT, CONCAT and the like. */
    NULLS("no NULL in %s changes the result"),
    /** Gives an aggregate its one row, and a subquery its answer, when there is no input. */
    NO_ROWS("%s is not empty"),
    /** Bigdecimals, in place of doubles and integers. */
    DECIMALS("double is precise enough for the decimals"),
    /** ROUND_TO's rounding mode. */
    HALVES("the way in which a half is rounded does not matter"),
    /** {@code (?s)} in a regular expression. */
    LINE_BREAKS("no text has a line break"),
    /** The test of a string's length before SUBSTRING. */
    SHORT_TEXT("no SUBSTRING starts past the end of its text"),
    /** LTRIM and RTRIM, in place of TRIM. */
    WHITESPACE("trimmed text has no tabs at its ends");

    private final String assumption;

    Kind(String assumption) {
      this.assumption = assumption;
    }

    /** What a script assumes if it has no such guard for these subjects. */
    public String assumption(String subjects) {
      return assumption.replace("%s", subjects);
    }
  }

  public static Guard nulls(String column) {
    return new Guard(Kind.NULLS, column);
  }

  public static Guard noRows(String relation) {
    return new Guard(Kind.NO_ROWS, relation);
  }
}
