package dev.duroc.database.constraint;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The errors for rows that break a constraint. */
public final class ConstraintErrors {
  private ConstraintErrors() {}

  public static DurocException missingValue(String table, String column) {
    return Diagnostic.error(
            ErrorCode.MISSING_VALUE, "`" + table + "." + column + "` cannot be NULL")
        .because("it is NOT NULL, or part of the primary key")
        .fix("give it a value")
        .toException();
  }

  static Diagnostic failedCheck(
      WriteTarget table,
      NamedConstraint<TableSyntax.Check> check,
      List<Integer> read,
      @Nullable String[] row) {
    String values =
        read.stream()
            .map(
                position ->
                    table.table().columns().get(position).name()
                        + " = "
                        + (row[position] == null ? "NULL" : WriteErrors.quote(row[position])))
            .collect(joining(" and "));
    return Diagnostic.error(
            ErrorCode.ASSERTION_FAILED,
            "`"
                + table.name()
                + "` cannot have a row"
                + (values.isEmpty() ? "" : " with " + values))
        .because(
            "`"
                + check.name()
                + "` requires "
                + CharMatcher.whitespace().collapseFrom(check.syntax().condition().text(), ' '))
        .fix("change the row, or drop the constraint with ALTER TABLE");
  }

  static Diagnostic duplicateKey(WriteTarget table, KeyExtractor key, @Nullable String[] row) {
    return Diagnostic.error(
            ErrorCode.DUPLICATE_KEY,
            "`" + table.name() + "` would have two rows with " + key.describe(row))
        .because("that is a key of the table")
        .fix("give this row another key, or UPDATE the one that is there");
  }

  static Diagnostic missingParent(ForeignKeyLink link, @Nullable String[] child) {
    return Diagnostic.error(
            ErrorCode.FOREIGN_KEY_VIOLATION,
            "a row of `"
                + link.child().name()
                + "` with "
                + link.childKey().describe(child)
                + " refers to no row of `"
                + link.parent().name()
                + "`")
        .because("`" + link.constraint().name() + "` is a foreign key")
        .fix("add that row first, or give this one another value");
  }

  static Diagnostic stillReferenced(ForeignKeyLink link, @Nullable String[] parent) {
    return Diagnostic.error(
            ErrorCode.FOREIGN_KEY_VIOLATION,
            "`"
                + link.child().name()
                + "` still refers to the row of `"
                + link.parent().name()
                + "` with "
                + link.parentKey().describe(parent))
        .because("`" + link.constraint().name() + "` is a foreign key")
        .fix("first delete or change the rows that refer to it, or declare the key with CASCADE");
  }

  static Diagnostic partlyNull(WriteTarget child, NamedConstraint<?> constraint) {
    return Diagnostic.error(
            ErrorCode.FOREIGN_KEY_VIOLATION,
            "a foreign key of `" + child.name() + "` cannot be partly NULL")
        .because("`" + constraint.name() + "` is MATCH FULL")
        .fix("give a value to all of its columns, or to none");
  }

  static DurocException checksPending(WriteTarget table) {
    return Diagnostic.error(
            ErrorCode.BUSY, "`" + table.name() + "` cannot be changed in this way now")
        .because("it has deferred constraints that are still to be checked")
        .fix("first run `SET CONSTRAINTS ALL IMMEDIATE`")
        .toException();
  }
}
