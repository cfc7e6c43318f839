package dev.duroc.database.ddl;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.catalog.TextEdit;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.TableStores;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.SchemaErrors;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.storage.transaction.StoredForm;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Looks up and edits what the schemas declare, for one statement. */
record Declarations(StatementContext context) {
  /** The schema in which a CREATE puts its table or view. */
  DirectorySchema schemaFor(SqlStatement.Header header) {
    RelationName name = RelationName.of(header.table());
    TableStores stores = context.stores();
    if (header.temporary()
        && name.schema() != null
        && !name.schema().matches("(?i)pg_temp|public")) {
      throw Diagnostic.error(
              ErrorCode.INVALID_TABLE_DEFINITION,
              "something temporary cannot be in `" + name.schema() + "`")
          .at(name.schemaSpan())
          .fix("leave the qualifier out")
          .toException();
    }
    return header.temporary() || Namespace.TEMPORARY_SCHEMA.equalsIgnoreCase(name.schema())
        ? stores.createTemporarySchema()
        : (DirectorySchema) context.namespace().schemaForNew(name);
  }

  /** Locks the store of a schema for a CREATE, which another session may meanwhile have dropped. */
  void lockFor(SqlStatement.Header header, DirectorySchema schema) {
    context.stores().lock(schema, context.host());
    if (schema.catalog().schema(schema.name()).isEmpty()) {
      throw SchemaErrors.unknownSchema(schema.name(), schema.catalog())
          .at(header.table().span())
          .toException();
    }
  }

  /**
   * Like {@link StatementContext#find}, for a statement with IF EXISTS, whose schema need not exist
   * either.
   */
  Optional<DirectorySchema> find(RelationName name, boolean ifExists) {
    try {
      return context.find(name);
    } catch (DurocException e) {
      if (!ifExists || e.diagnostic().code() != ErrorCode.UNKNOWN_SCHEMA) {
        throw e;
      }
      context.host().warn(e.diagnostic().asWarning());
      return Optional.empty();
    }
  }

  /** A table as it is declared now. */
  WriteTarget table(DirectorySchema schema, String name) {
    return context.locator(schema).target(schema.declarations().table(name).orElseThrow());
  }

  /** Saves an edit of a table's definition, and returns the table. */
  @CanIgnoreReturnValue
  WriteTarget edit(WriteTarget target, UnaryOperator<DefinitionEditor> change) {
    DefinitionEditor editor =
        change.apply(DefinitionEditor.of(target.schema().declarations(), target.name()));
    context.save(target.schema(), editor.file());
    return context.locator(target.schema()).target(editor.table());
  }

  /** Saves edits whose spans are in the current declarations of their schemas. */
  void edit(Multimap<DirectorySchema, TextEdit> edits) {
    edits
        .asMap()
        .forEach((schema, ofSchema) -> context.save(schema, schema.declarations().with(ofSchema)));
  }

  /**
   * Notes that a view no longer has the query that an earlier version stored, or has another name.
   */
  void viewChanged(DirectorySchema schema, String view, @Nullable String newName) {
    TableStore store = context.stores().storeOf(schema);
    if (store.isPersistent() && schema.folder().isEmpty() && !context.isInSchemaFile()) {
      StoredForm.of(store.storage(), store.root())
          .ifPresent(form -> form.forget(view, newName, store.root(), store.files()));
    }
  }

  /**
   * Returns the text of a table's columns and constraints as it must be stored. There, a name and a
   * LOCATION start from the table's own schema, and not from the search path and the data
   * directory.
   */
  Span storedText(TableSyntax syntax, DirectorySchema schema, String table) {
    List<TextEdit> edits = new ArrayList<>();
    for (TableSyntax.ForeignKey key :
        Iterables.filter(syntax.elements(), TableSyntax.ForeignKey.class)) {
      RelationName parent = RelationName.of(key.table());
      DirectorySchema found =
          parent.schema() == null && parent.name().equalsIgnoreCase(table) && isSearched(schema)
              ? schema
              : context.find(parent).orElse(null);
      if (found != null && !found.catalog().equals(schema.catalog())) {
        throw Diagnostic.error(
                ErrorCode.INVALID_TABLE_DEFINITION,
                "a foreign key cannot join a temporary table and a persistent one")
            .at(parent.span())
            .toException();
      } else if (found != null && !found.equals(schema) && parent.schema() == null) {
        edits.add(qualifying(key.table(), found));
      } else if (found == null
          && !parent.name().equalsIgnoreCase(table)
          && schema.contains(parent.name())) {
        throw context.namespace().unknown(parent);
      }
    }
    for (TableSyntax.Option option : syntax.options()) {
      String path = option.value().value();
      if (option.kind() == TableSyntax.Option.Kind.LOCATION
          && !schema.locationOfPath(path).equals(path)) {
        edits.add(
            new TextEdit(option.value().span(), Quoting.literal(schema.locationOfPath(path))));
      }
    }
    return Span.of(TextEdit.apply(syntax.span(), edits), syntax.span().dialect());
  }

  static TextEdit qualifying(TableName name, SchemaProvider schema) {
    return TextEdit.insertBefore(name.span(), TextEdit.spelling(schema.name(), name.span()) + ".");
  }

  private boolean isSearched(DirectorySchema schema) {
    return context.namespace().searchedSchemas().contains(schema);
  }
}
