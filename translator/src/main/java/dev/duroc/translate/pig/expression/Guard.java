package dev.duroc.translate.pig.expression;

/**
 * Code that makes a script right for rows that most data does not have. An exact script has every
 * guard that the tables' declarations call for, and a textbook script those that its data needs.
 *
 * @param subject the column, file or operation that is guarded, or the empty string for all of them
 */
public record Guard(Kind kind, String subject) {
  public static final Guard NO_ROWS = new Guard(Kind.NO_ROWS, "");
  public static final Guard EMPTY_SUBQUERY = new Guard(Kind.EMPTY_SUBQUERY, "");
  static final Guard LONG_TEXT = new Guard(Kind.LONG_TEXT, "");
  public static final Guard DECIMALS = new Guard(Kind.DECIMALS, "");
  static final Guard LEAP_DAYS = new Guard(Kind.LEAP_DAYS, "");
  static final Guard OFFSETS = new Guard(Kind.OFFSETS, "");
  public static final Guard LETTER_CASE = new Guard(Kind.LETTER_CASE, "comparisons");
  public static final Guard SORT_CASE = new Guard(Kind.LETTER_CASE, "sorts");
  public static final Guard WIDE_INTEGERS = new Guard(Kind.WIDE_INTEGERS, "");
  public static final Guard SCALES = new Guard(Kind.SCALES, "");
  static final Guard TRAILING_SPACES = new Guard(Kind.TRAILING_SPACES, "");
  static final Guard EMPTY_RESULTS = new Guard(Kind.EMPTY_RESULTS, "");
  public static final Guard SEVERAL_ROWS = new Guard(Kind.SEVERAL_ROWS, "");
  static final Guard FOREIGN_LETTERS = new Guard(Kind.FOREIGN_LETTERS, "");
  static final Guard EMPTY_PARTS = new Guard(Kind.EMPTY_PARTS, "");
  static final Guard OVERFLOW = new Guard(Kind.OVERFLOW, "");
  static final Guard MONTH_ENDS = new Guard(Kind.MONTH_ENDS, "");
  static final Guard SEVERAL_WORDS = new Guard(Kind.SEVERAL_WORDS, "");
  public static final Guard CLOCK = new Guard(Kind.CLOCK, "");
  static final Guard NUMBER_TEXT = new Guard(Kind.NUMBER_TEXT, "");
  static final Guard WHOLE_NUMBERS = new Guard(Kind.WHOLE_NUMBERS, "");
  static final Guard TIME_OF_DAY = new Guard(Kind.TIME_OF_DAY, "");
  static final Guard PARTS_OF_DAYS = new Guard(Kind.PARTS_OF_DAYS, "");
  static final Guard HALVES = new Guard(Kind.HALVES, "");
  static final Guard LINE_BREAKS = new Guard(Kind.LINE_BREAKS, "");
  public static final Guard SHORT_TEXT = new Guard(Kind.SHORT_TEXT, "");
  static final Guard MALFORMED_DATES = new Guard(Kind.MALFORMED_DATES, "");
  static final Guard BYTES = new Guard(Kind.BYTES, "");
  static final Guard AMOUNTS = new Guard(Kind.AMOUNTS, "");
  static final Guard WHITESPACE = new Guard(Kind.WHITESPACE, "");
  public static final Guard NULL_KEYS = new Guard(Kind.NULL_KEYS, "");
  static final Guard LONG_PADDING = new Guard(Kind.LONG_PADDING, "");
  static final Guard MALFORMED_NUMBERS = new Guard(Kind.MALFORMED_NUMBERS, "");

  /** What a guard is against. */
  public enum Kind {
    /** Piggybank's CSV loader, in place of PigStorage. */
    QUOTES("no field in %s is quoted"),
    /** Turns the CSV loader's {@code ''} into NULL. */
    EMPTY_FIELDS("no empty field in %s changes the result"),
    /** Sort flags, and the tests for NULL in CASE, NOT IN, INTERSECT, CONCAT and the like. */
    NULLS("no NULL in %s changes the result"),
    /** Gives an aggregate its one row when it has no input. */
    NO_ROWS("there are rows to aggregate"),
    /** Gives NOT IN, ALL and a subquery's count their answers when the subquery has no rows. */
    EMPTY_SUBQUERY("the subquery finds rows"),
    /** Bigdecimals, in place of doubles and integers. */
    DECIMALS("small differences in rounding do not matter"),
    /** ROUND_TO's rounding mode. */
    HALVES("small differences in rounding do not matter"),
    /** {@code (?s)} in a regular expression. */
    LINE_BREAKS("no text has a line break"),
    /** The tests of a SUBSTRING's bounds. */
    SHORT_TEXT("every SUBSTRING is within its text"),
    /** Cuts text to the length that a CAST or LPAD asks for. */
    LONG_TEXT("no text needs cutting to fit its type or width"),
    /** Counts whole years from the digits of two dates, in place of YearsBetween. */
    LEAP_DAYS("no span of years starts on 29 February"),
    /** Removes the offset from text before it is read as a local time. */
    OFFSETS("no time in a text has a zone"),
    /** Compares text in one case, for a dialect that disregards case. */
    LETTER_CASE("text may be compared case-sensitively"),
    /**
     * Trims text before it is compared or measured, for a dialect that disregards trailing spaces.
     */
    TRAILING_SPACES("no text ends in a space"),
    /** Computes with longs, for a dialect whose integers have 64 bits. */
    WIDE_INTEGERS("no number overflows"),
    /** Rounds a quotient or an average to the places that its dialect gives it. */
    SCALES("small differences in rounding do not matter"),
    /** Turns a function's {@code ''} into NULL, as Oracle does. */
    EMPTY_RESULTS("no computed text is empty"),
    /** The ASSERT that a correlated scalar subquery has one row. */
    SEVERAL_ROWS("no subquery that is used as a value has several rows"),
    /** Treats the accented letters of the data as a dialect does. */
    FOREIGN_LETTERS("accents do not matter"),
    /** STRSPLITTOBAG, in place of TOKENIZE. */
    EMPTY_PARTS("no split text has an empty part"),
    /** The test of TO_CHAR and TRY_CAST for a number that is too large. */
    OVERFLOW("no number overflows"),
    /** The rules for the last days of a month, in place of AddDuration and MonthsBetween. */
    MONTH_ENDS("no span of months starts in the last days of a month"),
    /** INITCAP of every word, in place of UCFIRST. */
    SEVERAL_WORDS("a capitalised text has one word"),
    /** Cuts the current time to the second. */
    CLOCK("the current time may have milliseconds"),
    /** Writes a very large or small double with the digits that SQL gives it. */
    NUMBER_TEXT("a number may be written as Pig writes it"),
    /** Drops the {@code .0} from the text of a whole double. */
    WHOLE_NUMBERS("2.0 may stand for 2"),
    /** Gives a computed day the time of the timestamp that it was computed from. */
    TIME_OF_DAY("a computed date may lose its time of day"),
    /** Writes the hours of an interval, and not only its days. */
    PARTS_OF_DAYS("every interval is a whole number of days"),
    /** Tests a text before it is read as a date, where a dialect gives NULL for any other. */
    MALFORMED_DATES("every text that is read as a date is one"),
    /** Counts the bytes of a text, in place of its characters. */
    BYTES("the text is ASCII"),
    /** The place of a minus sign or of parentheses, and the 0 that a template drops from 0.5. */
    AMOUNTS("no formatted amount is below 1"),
    /** LTRIM and RTRIM, in place of TRIM. */
    WHITESPACE("trimmed text has no tabs at its ends"),
    /** A GROUP for each level, in place of CUBE. */
    NULL_KEYS("the grouped columns have no NULL"),
    /** Builds padding of any length, in place of cutting it from a written run. */
    LONG_PADDING(
        "padded or repeated text has 1 to " + PaddingTranslator.WRITTEN_RUN + " characters"),
    /** Reads the number at the start of a text, as MySQL and SQLite do. */
    MALFORMED_NUMBERS("every text that is read as a number is one");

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

  public static Guard quotes(String path) {
    return new Guard(Kind.QUOTES, path);
  }
}
