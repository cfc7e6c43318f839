package dev.duroc.statement;

/** How EXPLAIN writes a plan. */
public enum PlanFormat {
  TEXT,
  /** Graphviz's language. */
  DOT,
  JSON,
  XML
}
