package dev.duroc.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.DirectoryCatalog;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TextEdit;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * A simulated data directory with the tables and views that a script would create, and no rows. A
 * {@link DirectoryCatalog} over it lets the script's queries be planned.
 */
public final class DryRunDirectory implements DataDirectory {
  private SchemaFile schema;
  private long changes;

  /** Starts with the existing definitions. */
  public DryRunDirectory(SchemaFile schema) {
    this.schema = schema;
  }

  /**
   * Applies a statement's definitions, and validates its query. {@code sql} must plan against this
   * directory.
   */
  public void apply(SqlStatement statement, SqlPlanner sql) {
    Optional<PlannedQuery> query = statement.querySpan().map(sql::prepare);
    if (statement instanceof SqlStatement.CreateTable create) {
      define(create.header(), create.table().span());
    } else if (statement instanceof SqlStatement.CreateTableLoad create) {
      define(create.header(), create.table().span());
    } else if (statement instanceof SqlStatement.CreateTableAs create) {
      define(create.header(), DerivedColumns.body(create, query.orElseThrow()));
    } else if (statement instanceof SqlStatement.CreateView create) {
      schema = schema.withDefinition(create.view().name().unquoted(), create.toDdl());
    } else if (statement instanceof SqlStatement.AlterTable alter) {
      String name = alter.table().unquoted();
      if (!schema.names().contains(name)) {
        sql.namespace().find(RelationName.of(alter.table())).stream()
            .flatMap(owner -> owner.declarations().statementsOf(name).stream())
            .forEach(declared -> schema = schema.withStatement(declared));
      }
      if (schema.names().contains(name)) {
        alter.actions().forEach(action -> alter(name, action));
      }
    } else if (statement instanceof SqlStatement.Drop drop) {
      drop.names().forEach(name -> schema = schema.without(name.unquoted()));
    }
    changes += statement instanceof SqlStatement.Ddl ? 1 : 0;
  }

  /** Applies the actions that can change how a query is planned. */
  private void alter(String name, Alteration action) {
    if (action instanceof Alteration.RenameTo rename) {
      schema =
          schema.with(
              Lists.transform(
                  schema.mentionsOf(name),
                  mention -> TextEdit.renaming(mention, rename.name().last())));
    } else if (schema.table(name).isPresent()) {
      schema = alter(DefinitionEditor.of(schema, name), action).file();
    }
  }

  /** Adds, drops, renames or retypes a column. Any other action changes nothing. */
  public static DefinitionEditor alter(DefinitionEditor editor, Alteration action) {
    TableDefinition table = editor.table();
    Optional<DefinitionEditor> changed = Optional.empty();
    if (action instanceof Alteration.Add add
        && !add.isRedundant(name -> table.column(name).isPresent())) {
      changed = Optional.of(editor.add(add.additions().span()));
    } else if (action instanceof Alteration.DropColumn drop) {
      changed = table.column(drop.column().unquoted()).map(editor::dropColumn);
    } else if (action instanceof Alteration.RenameColumn rename) {
      changed =
          table
              .column(rename.column().unquoted())
              .map(column -> editor.renameColumn(column, rename.name()));
    } else if (action instanceof Alteration.SetType type) {
      changed =
          table.column(type.column().unquoted()).map(column -> editor.setType(column, type.type()));
    }
    return changed.orElse(editor);
  }

  private void define(SqlStatement.Header header, Span body) {
    schema = schema.withDefinition(header.name().unquoted(), header.toDdl(body));
  }

  @Override
  public List<DataDirectory.Entry> list(String directory) {
    return directory.isEmpty()
        ? List.of(new DataDirectory.Entry(SchemaFile.NAME, false, schema.text().length(), changes))
        : List.of();
  }

  @Override
  public InputStream open(String file) {
    return new ByteArrayInputStream(schema.text().getBytes(UTF_8));
  }

  @Override
  public FileLocation locate(String path, Span span) {
    return new FileLocation(URI.create("file:/"), path, span);
  }

  @Override
  public boolean isManaged(String path) {
    return true;
  }
}
