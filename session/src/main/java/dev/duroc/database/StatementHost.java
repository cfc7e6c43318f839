package dev.duroc.database;

import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.storage.fs.FilePath;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** What a statement needs of the script that it stands in. */
public interface StatementHost {
  SqlPlanner sql();

  /** The rows that one of Pig's loaders reads, with the columns of a table for its schema. */
  RelNode load(Operator.Load load, TableDefinition table);

  /** Runs a plan to its end. The {@code arguments} are the texts of its parameters. */
  void run(
      RelNode plan,
      List<RelDataType> parameterTypes,
      List<@Nullable String> arguments,
      Consumer<@Nullable Object[]> rows);

  /** The text of each {@code ?} of the statement. */
  List<@Nullable String> arguments();

  /** Where a relative path starts, or with {@code local} one that follows LOCAL. */
  FilePath directory(boolean local);

  void warn(Diagnostic warning);

  void checkNotCancelled();
}
