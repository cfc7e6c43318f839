package dev.duroc.translate.script;

import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.catalog.TextEdit;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.statement.DryRunDirectory;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies ALTER TABLE to a declaration, for the defaults and the keys that later changes use. */
final class DeclarationEdits {
  private DeclarationEdits() {}

  static DefinitionEditor apply(DefinitionEditor editor, Alteration action) {
    TableDefinition table = editor.table();
    Optional<DefinitionEditor> changed = Optional.empty();
    if (action instanceof Alteration.DropDefault drop) {
      changed = table.column(drop.column().unquoted()).map(editor::dropDefault);
    } else if (action instanceof Alteration.DropNotNull drop) {
      changed = table.column(drop.column().unquoted()).map(editor::dropNotNull);
    } else if (action instanceof Alteration.DropConstraint drop) {
      changed = constraint(table, drop.name()).map(editor::dropConstraint);
    } else if (action instanceof Alteration.RenameConstraint rename) {
      changed =
          constraint(table, rename.constraint())
              .map(constraint -> editor.renameConstraint(constraint, rename.name()));
    } else if (action instanceof Alteration.RenameTo rename) {
      return withReferences(editor, key -> Stream.of(key.table().last()), rename.name().last())
          .rename(rename.name().last());
    } else if (action instanceof Alteration.RenameColumn rename) {
      Function<TableSyntax.ForeignKey, Stream<SqlToken>> mentions =
          key ->
              key.referenced().stream()
                  .filter(column -> column.unquoted().equalsIgnoreCase(rename.column().unquoted()));
      return DryRunDirectory.alter(withReferences(editor, mentions, rename.name()), action);
    } else if (action instanceof Alteration.Redeclare redeclare) {
      return redeclared(editor, redeclare);
    }
    return changed.orElseGet(() -> DryRunDirectory.alter(editor, action));
  }

  /** Renames a part of each foreign key that refers to the table. */
  private static DefinitionEditor withReferences(
      DefinitionEditor editor,
      Function<TableSyntax.ForeignKey, Stream<SqlToken>> mentions,
      SqlToken name) {
    List<TextEdit> edits =
        editor.file().tables().stream()
            .flatMap(child -> Cascades.keysOf(child, editor.table()).stream())
            .flatMap(mentions)
            .map(mention -> TextEdit.renaming(mention.span(), name))
            .toList();
    return DefinitionEditor.of(editor.file().with(edits), editor.table().name());
  }

  private static DefinitionEditor redeclared(DefinitionEditor editor, Alteration.Redeclare action) {
    DefinitionEditor changed = editor;
    for (TableSyntax.Element property : action.properties()) {
      if (property instanceof TableSyntax.ColumnDefault
          || property instanceof TableSyntax.Identity) {
        changed = changed.add(action.column(), property);
      }
    }
    return changed;
  }

  /** The constraint of a name, or else the primary key. */
  private static Optional<NamedConstraint<?>> constraint(
      TableDefinition table, @Nullable SqlToken name) {
    return name != null
        ? table.constraint(name.unquoted())
        : table.constraints().stream()
            .filter(each -> each.syntax() instanceof TableSyntax.Key key && key.primary())
            .findFirst();
  }
}
