package dev.duroc.diagnostic;

/** The kinds of thing that go wrong, each with the SQLSTATE that JDBC reports for it. */
public enum ErrorCode {
  WARNING("01000"),
  /** A warning of how a table's file is written, which is the same whatever query reads it. */
  ODD_FILE("01000"),
  /** A warning that only a check of a script gives. */
  NOT_IN_PIG("01P01"),
  UNDEFINED_PARAMETER("42P02"),
  SYNTAX("42601"),
  UNKNOWN_SCHEMA("3F000"),
  UNKNOWN_RELATION("42P01"),
  UNKNOWN_FIELD("42703"),
  AMBIGUOUS_FIELD("42702"),
  DUPLICATE_NAME("42701"),
  DUPLICATE_RELATION("42P07"),
  UNKNOWN_FUNCTION("42883"),
  TYPE_MISMATCH("42804"),
  GROUPING("42803"),
  /** A statement that parses but makes no sense, for a reason that no other code names. */
  INVALID_STATEMENT("42000"),
  /** Not 0A000, on which connection pools discard the connection. */
  UNSUPPORTED("42P99"),
  FORBIDDEN("42501"),
  READ_ONLY("25006"),
  TOO_MANY_ROWS("21000"),
  BAD_VALUE("22000"),
  NULL_VALUE("22004"),
  TOO_LONG("22001"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  MALFORMED_FILE("22P04"),
  /** A row does not fit what the first rows of its file suggested. A closer look may mend that. */
  WRONG_GUESS("22P04"),
  MISSING_VALUE("23502"),
  DUPLICATE_KEY("23505"),
  ASSERTION_FAILED("23514"),
  COMMAND_FAILED("38000"),
  /** A user's function, loader or storer has thrown. */
  CODE_FAILED("39000"),
  MISSING_FILE("58P01"),
  OUTPUT_EXISTS("58P02"),
  IO("58030"),
  /** A server has as many connections or queries as it may. */
  OVERLOADED("53000"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  /** Another process has a table, or has changed it under a query. */
  BUSY("55006"),
  CANCELLED("57014"),
  /** A fault in Duroc itself. */
  INTERNAL("XX000");

  private final String sqlState;

  ErrorCode(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }
}
