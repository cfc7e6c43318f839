package dev.duroc.translate.script;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.Quoting;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.translate.pig.Style;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * The tables of a SQL file, as its statements so far have left them. The rows that are inserted
 * into a table before it is first read or changed are those of its file. Any later change makes it
 * a derived table: the result of a {@link ScriptPart}, as a view is.
 */
final class FileTables implements Namespace.Aliases {

  /** A view, and the version of each table that it was planned over. */
  private record View(CommentedStatement statement, Map<String, Integer> inputs) {}

  /** What a ROLLBACK restores. */
  record Savepoint(
      Map<String, ScriptPart> derived, Map<String, Span> lost, SchemaFile definitions) {}

  private final DirectoryOverlay overlay;
  private final @Nullable ScratchDatabase scratch;
  private final Supplier<List<String>> tableNames;
  private final Style style;
  private final TrialRows trialRows;
  private final Map<String, ScriptPart> derived = byName();
  private final Map<String, View> views = byName();
  private final Map<String, Integer> versions = byName();
  private final Map<String, List<String>> loadComments = byName();

  /** The tables whose files may still get rows. */
  private final Set<String> open = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The tables that the file declares and has not dropped, each with its name as written there. */
  private final Map<String, SqlToken> declared = byName();

  /** The tables whose rows are unknown, each with the untranslated statement that changed it. */
  private final Map<String, Span> lost = byName();

  private final Set<String> filled = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> loaded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The tables whose rows nothing is known of. */
  private final Set<String> assumed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The tables that the file declares and has put no rows in, and that have no file. */
  private final Set<String> empty = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** The declarations as ALTER TABLE has left them. The overlay has those that describe files. */
  private SchemaFile definitions;

  /** {@code tableNames} lists the tables that have a file or a declaration. */
  FileTables(
      DirectoryOverlay overlay,
      Supplier<List<String>> tableNames,
      Style style,
      @Nullable ScratchDatabase scratch,
      TrialRows trialRows) {
    this.trialRows = trialRows;
    this.tableNames = tableNames;
    this.style = style;
    this.overlay = overlay;
    this.definitions = overlay.declarations();
    this.scratch = scratch;
  }

  static <V> Map<String, V> byName() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }

  @Override
  public List<String> names() {
    return List.copyOf(derived.keySet());
  }

  @Override
  public RelNode plan(String name) {
    return requireNonNull(derived.get(name)).scan();
  }

  /** Declares a table. If an earlier one of that name has been loaded, it gets another file. */
  void declare(SqlToken table, Span statement, List<String> comments) {
    String name = table.unquoted();
    Optional<String> path =
        loaded.contains(name)
            ? overlay.declareInNewFile(name, statement)
            : overlay.declare(name, statement);
    drop(name);
    definitions = definitions.withDefinition(name, statement);
    dropped.remove(name);
    filled.remove(name);
    open.add(name);
    declared.put(name, table);
    loadComments.put(name, new ArrayList<>(comments));
    if (path.isPresent()) {
      empty.add(name);
      if (scratch == null) {
        assumed.add(name);
        assume(
            name,
            "Assumed, since %s has no file here: its rows are in %s%s"
                .formatted(
                    name, path.get(), path.get().endsWith(".csv") ? ", under a header." : "."));
      }
    }
  }

  /** Points a declared table at the files that LOAD DATA names. */
  void relocate(SqlToken table, SqlToken path) {
    String name = table.unquoted();
    Span body = overlay.declaration(name).orElseThrow().body();
    overlay.declare(
        name,
        Span.of(
            "CREATE TABLE " + table.text() + " " + body.text() + "\nLOCATION " + path.text(),
            body.dialect()));
    open.remove(name);
    empty.remove(name);
    loadComments.getOrDefault(name, new ArrayList<>()).removeIf(line -> line.startsWith("Assumed"));
    changed(name);
  }

  /** Alters the declaration of a file that is still open. */
  void alterFile(String name, Alteration action) {
    overlay.alter(name, action);
    changed(name);
  }

  /** Alters a table's defaults and keys. One with no declaration has the given columns. */
  void alter(String name, List<String> columns, Alteration action) {
    if (declaration(name).isEmpty()) {
      String body =
          columns.stream()
              .map(column -> Quoting.identifier(column) + " TEXT")
              .collect(joining(", ", " (", ")"));
      definitions =
          definitions.withDefinition(
              name, Span.of("CREATE TABLE " + Quoting.identifier(name) + body, Dialect.POSTGRESQL));
    }
    if (!(action instanceof Alteration.SetType)) {
      definitions = DeclarationEdits.apply(DefinitionEditor.of(definitions, name), action).file();
    }
  }

  Optional<TableDefinition> declaration(String name) {
    return definitions.table(name);
  }

  Optional<Cascades> referencesTo(String name) {
    return declaration(name)
        .map(
            parent ->
                new Cascades(
                    parent,
                    definitions.tables().stream()
                        .filter(table -> !isEmpty(table.name()) && !dropped.contains(table.name()))
                        .toList()));
  }

  SqlToken spelling(String name) {
    return requireNonNull(declared.get(name));
  }

  /** Says above its LOAD what is assumed of a table, which a textbook script says at its top. */
  void assume(String table, String comment) {
    if (style == Style.EXACT) {
      comment(table, comment);
    }
  }

  /** Records that a table has been given inferred columns. Its file may hold inserted rows. */
  void guessed(String name) {
    open.add(name);
    assumed.add(name);
  }

  boolean exists(String name) {
    return isDerived(name) || tableNames.get().stream().anyMatch(name::equalsIgnoreCase);
  }

  boolean isDeclaredHere(String name) {
    return declared.containsKey(name);
  }

  boolean isOpen(String name) {
    return open.contains(name) && (!lost.containsKey(name) || assumed.contains(name));
  }

  boolean isEmpty(String name) {
    return empty.contains(name);
  }

  boolean isDerived(String name) {
    return derived.containsKey(name);
  }

  boolean isView(String name) {
    return views.containsKey(name);
  }

  /** Records that rows were inserted into the file of an open table. */
  void fill(String name) {
    empty.remove(name);
    if (derived.remove(name) != null) {
      changed(name);
    }
    if (filled.add(name) && !writesRowsOf(name)) {
      comment(
          name,
          "Pig has no INSERT, so the rows that the SQL gives this table must be in its file.");
    }
  }

  /** Whether the rows of an open table come from the scratch database. */
  boolean writesRowsOf(String name) {
    return scratch != null && open.contains(name) && declared.containsKey(name);
  }

  /** Settles the contents of a table's file. */
  void close(String name) {
    if ((filled.contains(name) || empty.contains(name)) && writesRowsOf(name) && scratch != null) {
      overlay.fill(name, filled.contains(name) ? scratch.rows(name) : List.of());
      changed(name);
    } else if (open.contains(name)
        && declared.containsKey(name)
        && assumed.contains(name)
        && filled.contains(name)) {
      trialRows.settle(name);
    }
    open.remove(name);
  }

  /** Settles every file, and returns the text of those that hold the rows of declared tables. */
  @CanIgnoreReturnValue
  Map<String, String> closeAll() {
    List.copyOf(open).forEach(this::close);
    return overlay.rows();
  }

  /**
   * Whether changes are run in the scratch database too, which finds those that break a constraint.
   */
  boolean checksChanges() {
    return scratch != null;
  }

  /**
   * Runs a statement in the scratch database, if there is one. Unless {@code required}, only a
   * broken constraint is an error, since that database lacks the tables of the data directory.
   */
  void mirror(CommentedStatement statement, boolean required) {
    trialRows.run(statement);
    try {
      if (scratch != null) {
        scratch.run(statement.text());
      }
    } catch (DurocException e) {
      if (required || e.diagnostic().code().sqlState().startsWith("23")) {
        throw e;
      }
    }
  }

  /** Makes a part's rows those of a table. An alias hides a table only if it has its spelling. */
  void define(String name, ScriptPart part) {
    dropped.remove(name);
    derived.remove(name);
    derived.put(
        tableNames.get().stream().filter(name::equalsIgnoreCase).findFirst().orElse(name), part);
    changed(name);
  }

  /** Records that a table has rows that a statement has added. */
  void written(String name) {
    close(name);
    empty.remove(name);
  }

  /** Records that the table of this name, which has just been defined, is a view. */
  void markView(String name, CommentedStatement statement, List<String> inputs) {
    views.put(name, new View(statement, Maps.toMap(inputs, this::version)));
  }

  /** The tables that a view reads, or none if there is no such view. */
  Set<String> inputsOf(String view) {
    return views.containsKey(view) ? views.get(view).inputs().keySet() : Set.of();
  }

  /** The statement of a view whose tables have changed since it was planned. */
  Optional<CommentedStatement> outdatedView(String name) {
    return Optional.ofNullable(views.get(name))
        .filter(view -> !view.inputs().equals(Maps.toMap(view.inputs().keySet(), this::version)))
        .map(View::statement);
  }

  void drop(String name) {
    if (loaded.contains(name)) {
      close(name);
    }
    dropped.add(name);
    declared.remove(name);
    derived.remove(name);
    views.remove(name);
    lost.remove(name);
    open.remove(name);
    empty.remove(name);
    changed(name);
  }

  /** Records that a name is about to mean a new table or view. */
  void forgetChanges(String name) {
    lost.remove(name);
    views.remove(name);
    definitions = definitions.without(name);
  }

  /** Records that a statement that was left out has changed a table. */
  void lose(String name, Span statement) {
    lost.putIfAbsent(name, statement);
  }

  /** A note on each change that was left out of some tables, or of the tables of such views. */
  List<String> caveats(List<String> names) {
    return Streams.stream(Traverser.forGraph(this::inputsOf).depthFirstPreOrder(names))
        .filter(lost::containsKey)
        .map(
            name ->
                "This reads "
                    + name
                    + " without the change at line "
                    + requireNonNull(lost.get(name)).line()
                    + ", which was left out.")
        .distinct()
        .toList();
  }

  /** Fails if a change to a table was left out, unless its rows are only assumed anyway. */
  void requireKnownRows(String name) {
    if (lost.containsKey(name) && !isAssumed(name)) {
      throw Diagnostic.error(ErrorCode.UNSUPPORTED, "the rows of `" + name + "` are not known here")
          .because("they depend on line " + lost.get(name).line() + ", which was left out")
          .fix("mend that statement, or remove it")
          .toException();
    }
  }

  Savepoint savepoint() {
    return new Savepoint(Map.copyOf(derived), Map.copyOf(lost), definitions);
  }

  void rollBack(Savepoint savepoint) {
    Maps.difference(derived, savepoint.derived())
        .entriesOnlyOnLeft()
        .keySet()
        .forEach(views::remove);
    derived.keySet().forEach(this::changed);
    derived.clear();
    derived.putAll(savepoint.derived());
    lost.clear();
    lost.putAll(savepoint.lost());
    definitions = savepoint.definitions();
  }

  /** What a query reads, given the names of its tables. */
  ScriptPart.Inputs inputs(PlannedQuery query, List<String> names) {
    Map<String, List<String>> comments = byName();
    // The planner may have looked at a table that an alias hides, without reading it.
    Set<RelNode> nodes = Sets.newHashSet(PlanWalker.nodes(query.plan()));
    Collection<Table> read =
        Maps.filterEntries(
                query.tables(),
                scan -> nodes.contains(scan.getKey()) || !isDerived(scan.getValue().name()))
            .values();
    for (Table table : read) {
      requireKnownRows(table.name());
      if (derived.containsKey(table.name()) && !open.contains(table.name())) {
        throw Diagnostic.unsupported("translating a stored view of a table that the file changes")
            .because("the view would read `" + table.path() + "` as it was")
            .fix("put the CREATE VIEW in the file")
            .toException();
      }
      loaded.add(table.name());
      comments.put(table.name(), List.copyOf(loadComments.getOrDefault(table.name(), List.of())));
    }
    return new ScriptPart.Inputs(
        names.stream().flatMap(name -> Stream.ofNullable(derived.get(name))).toList(),
        comments,
        read.stream().map(Table::path).sorted().toList());
  }

  private boolean isAssumed(String name) {
    ScriptPart part = derived.get(name);
    return part == null
        ? assumed.contains(name)
        : part.withDependencies().stream()
            .flatMap(each -> each.inputs().paths().stream())
            .allMatch(overlay::isMissing);
  }

  private void comment(String table, String comment) {
    loadComments.computeIfAbsent(table, unused -> new ArrayList<>()).add(comment);
  }

  private int version(String name) {
    return versions.getOrDefault(name, 0);
  }

  private void changed(String name) {
    versions.merge(name, 1, Integer::sum);
  }
}
