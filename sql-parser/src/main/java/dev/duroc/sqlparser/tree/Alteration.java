package dev.duroc.sqlparser.tree;

import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One action of ALTER TABLE. */
public sealed interface Alteration {
  /**
   * An action that only adds to the table's definition, and so can stand in {@code schema.sql}:
   * ADD, SET DEFAULT or SET NOT NULL.
   */
  record Add(TableSyntax additions, boolean ifNotExists) implements Alteration {
    /** Whether it says IF NOT EXISTS of a column that does exist. */
    public boolean isRedundant(Predicate<String> columnExists) {
      return ifNotExists
          && additions.elements().stream()
              .anyMatch(
                  element ->
                      element instanceof TableSyntax.Column column
                          && columnExists.test(column.name().unquoted()));
    }
  }

  /** What follows the type in MySQL's MODIFY. */
  record Redeclare(SqlToken column, List<TableSyntax.Element> properties) implements Alteration {}

  /** {@code DROP COLUMN [IF EXISTS] column [CASCADE]} */
  record DropColumn(SqlToken column, boolean ifExists, boolean cascade) implements Alteration {}

  /**
   * {@code DROP CONSTRAINT [IF EXISTS] name [CASCADE]}
   *
   * @param name null for MySQL's {@code DROP PRIMARY KEY}
   */
  record DropConstraint(@Nullable SqlToken name, boolean ifExists, boolean cascade)
      implements Alteration {}

  /** {@code ALTER COLUMN column DROP DEFAULT} */
  record DropDefault(SqlToken column) implements Alteration {}

  /**
   * {@code ALTER COLUMN column DROP NOT NULL}
   *
   * @param implied whether it is part of a MODIFY, which leaves a primary key's column as it is
   */
  record DropNotNull(SqlToken column, boolean implied) implements Alteration {}

  /** {@code ALTER COLUMN column TYPE type [USING value]} */
  record SetType(SqlToken column, TypeSyntax type, @Nullable ParsedSql using)
      implements Alteration {}

  /** {@code RENAME TO name} */
  record RenameTo(TableName name) implements Alteration {}

  /** {@code RENAME COLUMN column TO name} */
  record RenameColumn(SqlToken column, SqlToken name) implements Alteration {}

  /** {@code RENAME CONSTRAINT constraint TO name} */
  record RenameConstraint(SqlToken constraint, SqlToken name) implements Alteration {}

  /** {@code VALIDATE CONSTRAINT name} */
  record Validate(SqlToken constraint) implements Alteration {}

  /**
   * {@code ALTER COLUMN column RESTART [WITH next]} or MySQL's {@code AUTO_INCREMENT = next}.
   *
   * @param column null for all the table's SERIAL columns
   * @param next null for the declared start
   */
  record Restart(@Nullable SqlToken column, @Nullable Long next) implements Alteration {}

  /** {@code ENABLE | DISABLE TRIGGER ALL}, with which pg_dump switches foreign keys on and off. */
  record SwitchForeignKeys(boolean enabled) implements Alteration {}
}
