package dev.duroc.translate.pig;

/** How a query is written as Pig Latin. */
public enum Style {
  /** Right for any rows that the tables' declarations allow. */
  EXACT,
  /** As a course teaches it, with only the guards that the given data needs. */
  TEXTBOOK
}
