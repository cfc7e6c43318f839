package dev.duroc.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FileLocation;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SqlPlanner;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * The tables and views that a script would make. As a directory it holds them all, with no rows, so
 * that a {@link Catalog} of it lets the script's queries be planned.
 */
public final class DryRunDirectory implements DataDirectory {
  private SchemaFile schema;
  private long changes;

  /** Starts with the definitions that are there already. */
  public DryRunDirectory(SchemaFile schema) {
    this.schema = schema;
  }

  /** Takes a statement in, and checks its query. {@code sql} must see this sketch. */
  public void follow(SqlStatement statement, SqlPlanner sql) {
    Optional<PlannedQuery> query = StatementParser.queryOf(statement).map(sql::prepare);
    if (statement instanceof SqlStatement.CreateTable create) {
      define(create.heading(), create.definition().body().text());
    } else if (statement instanceof SqlStatement.CreateTableLoad create) {
      define(create.heading(), create.definition().body().text());
    } else if (statement instanceof SqlStatement.CreateTableAs create) {
      define(create.heading(), DerivedColumns.body(create, query.orElseThrow()));
    } else if (statement instanceof SqlStatement.CreateView create) {
      schema = schema.defining(create.view().name().unquoted(), create.declaring());
    } else if (statement instanceof SqlStatement.AlterTable alter) {
      String name = alter.table().unquoted();
      if (schema.table(name).isEmpty()) {
        sql.namespace()
            .lasting()
            .schema()
            .statementsOf(name)
            .forEach(declared -> schema = schema.plus(declared.text()));
      }
      schema = schema.plus(alter.declaring());
    } else if (statement instanceof SqlStatement.Drop drop) {
      drop.names().forEach(name -> schema = schema.without(name.unquoted()));
    }
    changes += statement instanceof SqlStatement.Definition ? 1 : 0;
  }

  private void define(SqlStatement.Heading heading, String body) {
    schema = schema.defining(heading.name().unquoted(), heading.declaring(body));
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
  public boolean isStored(String path) {
    return true;
  }
}
