package dev.duroc.catalog;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqlparser.tree.ViewDefinition;
import java.util.List;
import java.util.Optional;

/** The tables and views of one schema, whose names match in any case. */
public interface SchemaProvider {
  String name();

  /** The names of the tables and the views, sorted. */
  List<String> tableNames();

  /** Whether there is a table or a view of that name. */
  boolean contains(String name);

  /** What is declared about the tables and views. A table need not be declared. */
  SchemaFile declarations();

  Optional<ViewDefinition> view(String name);

  /**
   * Returns the table with that name, if there is one.
   *
   * @throws DurocException if it exists, but cannot be read
   */
  Optional<TableProvider> table(String name);

  /** Whether every qualifier in a view's query means this schema, whichever one it names. */
  boolean ignoresQualifiersIn(ViewDefinition view);

  /** Extends an unknown-table error with the reason why something of that name is not a table. */
  Diagnostic explainUnknownTable(String name, Diagnostic unknown);
}
