package dev.duroc.print;

/** The formats in which rows can be printed. */
public enum OutputFormat {
  /** A bordered table with aligned columns, for people to read. */
  TABLE,
  /**
   * RFC 4180, safe to open in a spreadsheet. NULL is an empty field, and the empty string is {@code
   * ""}.
   */
  CSV,
  /** NULL is an empty field. Only a value that holds a tab or a line break is quoted. */
  TSV,
  /** An array with an object for each row. */
  JSON,
  /** One tuple per line, as Pig's DUMP prints them. */
  PIG
}
