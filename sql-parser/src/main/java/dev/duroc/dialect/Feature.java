package dev.duroc.dialect;

/** A rule in which a dialect differs from the default one, which is PostgreSQL's. */
public enum Feature {
  // The lexer's.

  /** A backslash escapes in every string, as it does in {@code E'…'}. */
  BACKSLASH_ESCAPES,
  /** Double quotes enclose a string, and not a name. */
  DOUBLE_QUOTED_STRINGS,
  /** {@code 'it''s'} is two strings, which are joined. */
  NO_DOUBLED_QUOTES,
  /** {@code [name]} */
  BRACKETED_NAMES,
  /** {@code #} starts a comment anywhere, and {@code 1--1} is a subtraction. */
  HASH_COMMENTS,
  /** {@code #} is a letter. */
  HASH_IN_NAMES,
  /** {@code q'[text]'} */
  CHOSEN_QUOTES,
  /** A block comment ends at the first closing mark. */
  FLAT_COMMENTS,
  /** A statement also ends where the next one starts. */
  OPTIONAL_SEMICOLONS,

  // The parser's.

  /** A string after a SELECT item is its alias. */
  STRING_ALIASES,
  /** {@code SELECT alias = value} */
  ASSIGNED_ALIASES,
  /** An inner join needs no ON, and CROSS JOIN may have one. */
  OPTIONAL_JOIN_CONDITIONS,
  /** A comma in FROM binds as tightly as JOIN. */
  COMMA_BINDS_AS_JOIN,
  /** A WITH query may be recursive without that word. */
  IMPLICIT_RECURSION,
  /** NULL sorts below every value. */
  NULLS_SORT_LOW,
  /** {@code ''} is NULL. */
  EMPTY_STRING_IS_NULL,
  /** A subquery that is used as a value gives its first row, however many it has. */
  FIRST_ROW_OF_SUBQUERY,
  /** A column's type is found from the letters of its name, and has no size. */
  TYPE_AFFINITY,

  /** DELETE needs no FROM before its table. */
  OPTIONAL_FROM_IN_DELETE,

  /** The FROM of an UPDATE may hold its target, too. */
  TARGET_IN_FROM,

  /** An assignment of UPDATE sees the values that earlier ones gave. */
  SEQUENTIAL_ASSIGNMENTS,

  /** {@code SET n += 1} */
  COMPOUND_ASSIGNMENTS,
  /** MODIFY changes only what it mentions, where MySQL's declares the column anew. */
  PARTIAL_MODIFY,

  /** A table whose name starts with {@code #} is temporary. */
  HASH_MEANS_TEMPORARY,

  // Those of writing.

  /** A column of integers drops the fraction of a number that it is given. */
  TRUNCATING_ASSIGNMENT,

  /** An INSERT that lists no columns gives no value to an IDENTITY. */
  INSERT_SKIPS_IDENTITY,

  /** Giving 0 to an AUTO_INCREMENT column asks for its next number. */
  ZERO_IS_NEXT_SERIAL,

  // The validator's.

  /** {@code ROWNUM}, and {@code (+)} for an outer join. */
  ROWNUM_AND_OUTER_MARKS,
  /** An aggregate of aggregates reads the groups, as in {@code MAX(AVG(x))}. */
  NESTED_AGGREGATES,
  /** A name in double quotes that is no column's is a string. */
  QUOTED_NAME_MAY_BE_STRING,
  /** WHERE and GROUP BY may use the aliases of the SELECT list. */
  ALIASES_IN_WHERE,
  /** HAVING prefers an alias to a column that is not grouped, and needs no groups. */
  HAVING_FILTERS_RESULT,
  /** A column that is neither grouped nor aggregated has the value of its group's first row. */
  BARE_COLUMNS,
  /** Beside MIN or MAX, such a column has the value of the row with that extreme. */
  BARE_COLUMNS_FOLLOW_EXTREME,
  /** Where CASE or UNION mixes text with another type, the result is text. */
  MIXED_TYPES_ARE_TEXT,

  // For following the transactions of a file that is translated.

  /** A transaction starts without BEGIN. */
  IMPLICIT_TRANSACTIONS,
  /** A statement that defines a table commits the transaction, and so does BEGIN. */
  DDL_COMMITS,

  // These matter only for some data, so a translation may plan a query without them.

  /** Arithmetic on integers has 64 bits. */
  WIDE_INTEGERS,
  /** A quotient or an average of exact numbers has a fixed number of decimal places. */
  DECLARED_SCALES,
  /** Text is compared by {@link Dialect#collation}, or by the one that COLLATE names. */
  COLLATIONS,
  /** ORDER BY does so too. */
  COLLATED_SORTS,
  /** An empty string in a table is NULL. */
  EMPTY_FIELD_IS_NULL,
  /** A floating-point -0 equals 0. Every dialect has this, though none lists it. */
  EQUAL_ZEROS
}
