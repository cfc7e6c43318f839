package dev.duroc.database.ddl;

import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.TextEdit;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.SearchPath;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.IfExists;
import dev.duroc.sqlparser.tree.ViewDefinition;
import dev.duroc.statement.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Executes one CREATE VIEW. */
record CreateViewExecutor(SqlStatement.CreateView create, StatementContext context) {
  void run() {
    Declarations declarations = new Declarations(context);
    SqlStatement.Header header = create.header();
    ViewDefinition view = create.view();
    String name = header.name().unquoted();
    DirectorySchema requested = declarations.schemaFor(header);
    boolean readsSession = view.script() == null && context.sql().readsSession(view.query());
    boolean becomesTemporary = readsSession && context.stores().storeOf(requested).isPersistent();
    if (becomesTemporary
        && !header.table().qualifiers().isEmpty()
        && !requested.folder().isEmpty()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_TABLE_DEFINITION,
              "a view of `" + requested.name() + "` cannot read an alias or a temporary table")
          .at(header.table().span())
          .fix("write CREATE TEMP VIEW, with no qualifier")
          .toException();
    }
    DirectorySchema schema =
        becomesTemporary ? context.stores().createTemporarySchema() : requested;
    if (keepsExisting(schema)) {
      return;
    }
    if (view.script() == null) {
      PlannedQuery query = context.sql().prepare(view.query());
      SqlPlanner.columnNamesOf(view, query);
    } else {
      context.sql().view(view, schema);
    }
    declarations.lockFor(header, schema);
    if (keepsExisting(schema)) {
      return;
    }
    context.save(
        schema,
        schema
            .declarations()
            .withDefinition(
                name,
                Span.of(
                    "CREATE VIEW " + header.name().text() + " " + storedBody(schema),
                    view.body().dialect())));
    declarations.viewChanged(schema, name, null);
    if (view.script() == null || header.ifExists() == IfExists.REPLACE) {
      requireReadable(schema, name);
    }
    if (becomesTemporary) {
      context
          .host()
          .warn(
              Diagnostic.warning("the view `" + name + "` will end with this session")
                  .at(header.name().span())
                  .because("it reads an alias or a temporary table")
                  .fix("write CREATE TEMP VIEW, or keep the rows with CREATE TABLE ... AS"));
    }
  }

  /**
   * The view's text, with a qualifier wherever its own schema would give a name another meaning
   * than the search path does.
   */
  private String storedBody(DirectorySchema schema) {
    ViewDefinition view = create.view();
    Namespace now = context.namespace();
    Namespace later = now.ofStored(schema, SearchPath.Qualifiers.RESOLVED);
    List<TextEdit> edits = new ArrayList<>();
    for (TableReference reference :
        view.script() == null
            ? TableReference.in(SqlParser.query(view.query()))
            : List.<TableReference>of()) {
      RelationName name = RelationName.of(reference.name());
      if (name.schema() == null && !now.aliases().names().contains(name.name())) {
        now.find(name)
            .filter(found -> !found.equals(schema) && !later.find(name).equals(Optional.of(found)))
            .ifPresent(found -> edits.add(Declarations.qualifying(reference.name(), found)));
      }
    }
    return TextEdit.apply(view.body(), edits);
  }

  /** Fails if the view, as it is stored, reads itself or too many other views. */
  private void requireReadable(DirectorySchema schema, String name) {
    try {
      context.sql().table(schema, name, create.header().name().span());
    } catch (DurocException e) {
      throw e.diagnostic().at(create.header().name().span()).toException();
    }
  }

  /**
   * Whether a table or view with this name exists and should be kept. Fails if it conflicts with
   * the new view.
   */
  private boolean keepsExisting(DirectorySchema schema) {
    SqlStatement.Header header = create.header();
    String name = header.name().unquoted();
    boolean isView = schema.declarations().view(name).isPresent();
    if (!schema.contains(name)
        && context.locator(schema).locationOf(name).owner() == TableLocation.Owner.NOBODY) {
      return false;
    } else if (header.ifExists() == IfExists.KEEP || context.isInSchemaFile()) {
      return true;
    } else if (!isView) {
      throw WriteErrors.nameTaken("table", header.name());
    } else if (header.ifExists() == IfExists.FAIL) {
      throw WriteErrors.exists("view", header);
    }
    return false;
  }
}
