package dev.duroc.sqlparser.tree;

/** The output format of EXPLAIN. */
public enum PlanFormat {
  TEXT,
  /** Graphviz's DOT language. */
  DOT,
  JSON,
  XML
}
