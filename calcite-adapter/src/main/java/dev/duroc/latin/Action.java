package dev.duroc.latin;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.storage.PigStorageOptions;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.Text;
import org.jspecify.annotations.Nullable;

/** What a session must do about a statement. */
public sealed interface Action {
  /** Nothing: the statement defined a name, or changes nothing in Duroc. */
  record None() implements Action {}

  /** Print the rows of a relation. */
  record Dump(Alias relation) implements Action {}

  /** Write the rows of a relation as PigStorage does, or with a {@code storer} by way of that. */
  record Store(
      Alias relation, Location location, PigStorageOptions options, @Nullable Plugin storer)
      implements Action {}

  /** Add the rows of a relation to a table, each field to the column of its name. */
  record Insert(Alias relation, Text table) implements Action {}

  /** Print a schema, which is {@code text}. */
  record Describe(String text) implements Action {}

  /** Set a property. Most only tune Hadoop; {@code pig.datetime.default.tz} changes answers. */
  record Set(Text key, Text value) implements Action {}

  /** Run one of Grunt's commands that is not Pig Latin's business, such as {@code fs}. */
  record Command(Statement.Command command) implements Action {}

  /** Run the statement of SQL that is the text of the span. */
  record Sql(Span text) implements Action {}
}
