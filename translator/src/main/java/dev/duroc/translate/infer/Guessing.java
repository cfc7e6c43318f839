package dev.duroc.translate.infer;

/** What a pass does with a column that could belong to several tables. */
enum Guessing {
  NONE,
  /** Gives it to a table whose name it starts like, if there is one. */
  BY_NAME,
  ALWAYS
}
