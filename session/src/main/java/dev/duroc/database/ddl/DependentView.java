package dev.duroc.database.ddl;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.TextEdit;
import dev.duroc.database.store.StatementContext;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.ViewDefinition;
import dev.duroc.statement.TableReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A view whose query names a table or another view, with the places where it does. */
record DependentView(DirectorySchema schema, ViewDefinition view, List<TableReference> references) {
  /**
   * Finds the views that read a table or a view. Of the temporary ones, only this session's are
   * known.
   */
  static List<DependentView> of(DirectorySchema owner, String name, StatementContext context) {
    Namespace namespace = context.namespace();
    List<DependentView> found = new ArrayList<>();
    for (DirectorySchema schema :
        context.stores().all().stream()
            .flatMap(store -> store.catalog().declaringSchemas().stream())
            .toList()) {
      for (ViewDefinition view : schema.declarations().views()) {
        List<TableReference> references =
            parse(view).stream()
                .flatMap(query -> TableReference.in(query).stream())
                .filter(
                    reference ->
                        reference.name().unquoted().equalsIgnoreCase(name)
                            && namespace
                                .ofView(schema, view, reference.query())
                                .find(RelationName.of(reference.name()))
                                .equals(Optional.of(owner)))
                .toList();
        if (!references.isEmpty()) {
          found.add(new DependentView(schema, view, references));
        }
      }
    }
    return found;
  }

  /** The edits that some views' references need, by the schemas that declare the views. */
  static Multimap<DirectorySchema, TextEdit> edits(
      List<DependentView> views, Function<TableReference, Optional<TextEdit>> editOf) {
    Multimap<DirectorySchema, TextEdit> edits = ArrayListMultimap.create();
    for (DependentView view : views) {
      view.references.forEach(
          reference -> editOf.apply(reference).ifPresent(edit -> edits.put(view.schema, edit)));
    }
    return edits;
  }

  String name() {
    return view.name().unquoted();
  }

  /** The names of the view's columns as it is declared now, or empty if it cannot be planned. */
  Optional<List<String>> columns(StatementContext context) {
    try {
      return Optional.of(context.sql().table(schema, name(), Span.NOWHERE).columnNames());
    } catch (DurocException e) {
      context.host().checkNotCancelled();
      return Optional.empty();
    }
  }

  /**
   * Makes a change, and returns those of some views that could be planned before it, and now have
   * no columns or others.
   */
  static List<DependentView> brokenBy(
      Runnable change, List<DependentView> views, StatementContext context) {
    List<Optional<List<String>>> before =
        views.stream().map(view -> view.columns(context)).toList();
    change.run();
    return IntStream.range(0, views.size())
        .filter(
            i -> before.get(i).isPresent() && !views.get(i).columns(context).equals(before.get(i)))
        .mapToObj(views::get)
        .toList();
  }

  private static Optional<ParsedSql> parse(ViewDefinition view) {
    try {
      return view.script() == null ? Optional.of(SqlParser.query(view.query())) : Optional.empty();
    } catch (DurocException unusable) {
      return Optional.empty();
    }
  }
}
