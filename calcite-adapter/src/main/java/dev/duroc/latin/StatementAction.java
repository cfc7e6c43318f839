package dev.duroc.latin;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.storage.PigStorageOptions;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import org.jspecify.annotations.Nullable;

/** What a session must do about a statement. */
public sealed interface StatementAction {
  /** Nothing: the statement defined a name, or changes nothing in Duroc. */
  record None() implements StatementAction {}

  /** Print the rows of a relation. */
  record Dump(AliasPlan relation) implements StatementAction {}

  /** Write the rows of a relation as PigStorage does, or with a {@code storer} by way of that. */
  record Store(
      AliasPlan relation, FileLocation location, PigStorageOptions options, @Nullable Plugin storer)
      implements StatementAction {}

  /** Add the rows of a relation to a table, each field to the column of its name. */
  record Insert(AliasPlan relation, StringLiteral table) implements StatementAction {}

  /** Print a schema, which is {@code text}. */
  record Describe(String text) implements StatementAction {}

  /** Set a property. Most only tune Hadoop; {@code pig.datetime.default.tz} changes answers. */
  record Set(StringLiteral key, StringLiteral value) implements StatementAction {}

  /** Run one of Grunt's commands that is not Pig Latin's business, such as {@code fs}. */
  record Command(Statement.Command command) implements StatementAction {}

  /** Run the statement of SQL that is the text of the span. */
  record Sql(Span text) implements StatementAction {}
}
