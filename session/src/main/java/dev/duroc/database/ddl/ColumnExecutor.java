package dev.duroc.database.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.ColumnReferences;
import dev.duroc.catalog.DefinitionEditor;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.constraint.ConstraintValidator;
import dev.duroc.database.constraint.ForeignKeyLink;
import dev.duroc.database.constraint.SerialCounters;
import dev.duroc.database.constraint.Transaction;
import dev.duroc.database.store.RecordFormatter;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.RowSource;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableLocation;
import dev.duroc.database.store.ValuesEvaluator;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.SqlPlanner;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.StatementIndex;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Clause;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.TableSyntax.Placement;
import dev.duroc.sqltype.BasicType;
import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.RecordSink;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Executes one action of ALTER TABLE on a table's columns. Adding or dropping one, or changing its
 * type, rewrites a table that Duroc stores. The constraints that the table already had are not
 * checked again, unless their values change.
 */
record ColumnExecutor(Transaction transaction, StatementContext context, WriteTarget table) {
  /** Executes ADD, SET DEFAULT or SET NOT NULL. */
  void add(TableSyntax additions) {
    Declarations declarations = new Declarations(context);
    boolean addsColumns =
        additions.elements().stream().anyMatch(TableSyntax.Column.class::isInstance);
    DefinitionEditor editor = DefinitionEditor.of(table.schema().declarations(), table.name());
    for (TableSyntax.ColumnProperty property :
        Iterables.filter(
            addsColumns ? List.of() : additions.elements(), TableSyntax.ColumnProperty.class)) {
      Table.Column column = column(property.column());
      if (!(property instanceof TableSyntax.NotNull)) {
        editor = editor.dropDefault(editor.table().columns().get(column.position()));
      } else if (!column.nullable()) {
        return;
      }
    }
    try {
      editor = editor.add(declarations.storedText(additions, table.schema(), table.name()));
    } catch (DurocException e) {
      throw e.diagnostic().span().source().equals(additions.span().source())
          ? e
          : e.diagnostic().at(additions.span()).toException();
    }
    WriteTarget after =
        new WriteTarget(table.store(), table.schema(), editor.table(), table.location());
    new ConstraintExecutor(transaction, context).validateDefaults(after.table(), additions);
    if (addsColumns
        && !table.table().storage().isPlain()
        && (table.table().storage().format() == null || additions.elements().size() > 1)) {
      // Its files would have to be rewritten, for a default or for the number of their fields.
      throw WriteErrors.notEditable(table.name());
    } else if (addsColumns && table.location().isUserOwned()) {
      after.provider();
    } else if (addsColumns && table.location().owner() == TableLocation.Owner.DUROC) {
      fillNewColumns(after);
    }
    context.save(table.schema(), editor.file());
    new ConstraintExecutor(transaction, context)
        .validateAdded(after, table.table(), additions.span());
    if (addsColumns) {
      declarations.edit(
          DependentView.edits(
              views(),
              reference ->
                  reference.hiding(after.table().columns(), table.table().columns().size())));
    }
  }

  void redeclare(Alteration.Redeclare redeclare) {
    WriteTarget after =
        new Declarations(context)
            .edit(
                table,
                editor -> {
                  for (Element property : redeclare.properties()) {
                    editor = editor.add(redeclare.column(), property);
                  }
                  return editor;
                });
    new ConstraintExecutor(transaction, context)
        .validateAdded(after, table.table(), redeclare.column().span());
  }

  void drop(Alteration.DropColumn drop) {
    if (drop.ifExists() && table.table().column(drop.column().unquoted()).isEmpty()) {
      return;
    }
    Table.Column column = editable(drop.column());
    Span span = drop.column().span();
    if (table.table().columns().size() == 1) {
      throw Diagnostic.unsupported("dropping a table's only column")
          .at(span)
          .fix("drop the table")
          .toException();
    }
    String needed = "`" + table.name() + "." + column.name() + "`";
    DropExecutor dependents = new DropExecutor(transaction, context, drop.cascade());
    views().stream()
        .filter(view -> reads(view, column))
        .forEach(view -> dependents.dropDependent(view, needed, span));
    ForeignKeyLink.to(table, context).stream()
        .filter(
            link ->
                link.parentKey().positions().contains(column.position())
                    && !(link.isSelfReference()
                        && link.childKey().positions().contains(column.position())))
        .forEach(link -> dependents.dropDependent(link, needed, span));
    List<DependentView> views = views();
    DependentView.brokenBy(() -> remove(column, views), views, context)
        .forEach(view -> dependents.dropDependent(view, needed, span));
  }

  void setType(Alteration.SetType change) {
    Table.Column column = column(change.column());
    TableDefinition typed =
        TableDefinition.of(
            change.column(),
            new TableSyntax(
                change.type().span(),
                List.of(
                    new TableSyntax.Column(
                        change.column(),
                        change.type(),
                        null,
                        List.of(),
                        new Clause(change.type().span(), Placement.LISTED))),
                List.of()));
    ParsedSql using = change.using();
    if (using == null
        && typed
            .columns()
            .get(0)
            .type()
            .withCollation(column.type().collation())
            .equals(column.type())) {
      return;
    }
    editable(change.column());
    views().stream()
        .filter(view -> reads(view, column))
        .findFirst()
        .ifPresent(
            view -> {
              throw Diagnostic.unsupported("changing the type of a column that a view reads")
                  .at(change.column().span())
                  .because("`" + view.name() + "` does")
                  .fix("drop the view, and create it again")
                  .toException();
            });
    DefinitionEditor editor =
        DefinitionEditor.of(table.schema().declarations(), table.name())
            .setType(column, change.type());
    WriteTarget after =
        new WriteTarget(table.store(), table.schema(), editor.table(), table.location());
    if (table.location().owner() == TableLocation.Owner.DUROC) {
      convert(column, using, after);
    }
    context.save(table.schema(), editor.file());
    revalidate(after, after.table().columns().get(column.position()), change.column().span());
  }

  void dropDefault(SqlToken name) {
    Table.Column column = column(name);
    new Declarations(context).edit(table, editor -> editor.dropDefault(column));
  }

  void dropNotNull(Alteration.DropNotNull drop) {
    Table.Column column = column(drop.column());
    if (!drop.implied() && table.table().keys().primary().contains(column.name())) {
      throw Diagnostic.error(
              ErrorCode.INVALID_TABLE_DEFINITION,
              "`" + column.name() + "` is part of the primary key")
          .at(drop.column().span())
          .fix("drop that key first")
          .toException();
    }
    new Declarations(context).edit(table, editor -> editor.dropNotNull(column));
  }

  void restart(Alteration.Restart restart) {
    SqlToken name = restart.column();
    if (name != null && !table.table().serials().contains(column(name).name())) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "`" + name.unquoted() + "` is not a SERIAL or an identity")
          .at(name.span())
          .toException();
    }
    table.requireWritable(WriteTarget.Access.EDIT_ROWS);
    new SequenceExecutor(transaction, context)
        .restart(
            table.withFolder(),
            name == null
                ? SerialCounters.positionsIn(table.table())
                : List.of(column(name).position()),
            requireNonNullElse(restart.next(), table.table().firstSerial()));
  }

  /**
   * Resolves a column whose name, place or type is to change, which a user's files could not
   * follow.
   */
  @CanIgnoreReturnValue
  Table.Column editable(SqlToken name) {
    Table.Column column = column(name);
    table.requireWritable(WriteTarget.Access.EDIT_ROWS);
    return column;
  }

  private Table.Column column(SqlToken name) {
    return table
        .table()
        .columns()
        .get(new RowEncoder(table.table(), context.clock()).position(name.unquoted(), name.span()));
  }

  private List<DependentView> views() {
    return DependentView.of(table.schema(), table.name(), context);
  }

  private static boolean reads(DependentView view, Table.Column column) {
    return view.references().stream().anyMatch(reference -> reference.reads(column));
  }

  private void fillNewColumns(WriteTarget after) {
    table.requireWritable(WriteTarget.Access.EDIT_ROWS);
    TableDefinition definition = after.table();
    List<Integer> old = new RowEncoder(table.table(), context.clock()).allPositions();
    Map<Integer, Long> marks = marks();
    List<Integer> serials =
        SerialCounters.positionsIn(definition).stream()
            .filter(position -> !old.contains(position))
            .toList();
    serials.forEach(position -> marks.put(position, definition.firstSerial() - 1));
    ValuesEvaluator values = new ValuesEvaluator(definition, context.clock());
    rewrite(
        after,
        write ->
            table.forEachRow(
                old,
                context,
                kept -> {
                  @Nullable String[] row = Arrays.copyOf(kept, definition.columns().size());
                  values.fillDefaults(row, old, context);
                  serials.forEach(
                      position ->
                          row[position] =
                              values
                                  .encoder()
                                  .encode(
                                      position,
                                      marks.merge(position, 1L, Long::sum),
                                      BasicType.BIGINT));
                  write.accept(row);
                }));
    if (!serials.isEmpty()) {
      transaction.serials().restart(after, marks);
    }
  }

  private void remove(Table.Column column, List<DependentView> views) {
    Declarations declarations = new Declarations(context);
    int position = column.position();
    declarations.edit(DependentView.edits(views, reference -> reference.without(position)));
    DefinitionEditor before = DefinitionEditor.of(table.schema().declarations(), table.name());
    DefinitionEditor editor = before.dropColumn(before.table().columns().get(position));
    if (table.location().owner() == TableLocation.Owner.DUROC) {
      WriteTarget after =
          new WriteTarget(table.store(), table.schema(), editor.table(), table.location());
      Map<Integer, Long> marks = new HashMap<>();
      marks()
          .forEach(
              (old, mark) -> {
                if (old != position) {
                  marks.put(old > position ? old - 1 : old, mark);
                }
              });
      List<Integer> kept =
          IntStream.range(0, table.table().columns().size())
              .filter(other -> other != position)
              .boxed()
              .toList();
      rewrite(
          after,
          write ->
              table.forEachRow(
                  kept, context, row -> write.accept(ArrayUtils.remove(row, position))));
      transaction.serials().restart(after, marks);
    }
    context.save(table.schema(), editor.file());
  }

  private void convert(Table.Column column, @Nullable ParsedSql using, WriteTarget after) {
    SqlPlanner sql = context.sql().binding(table.name(), table.scan(context));
    ParsedSql query =
        new ParsedSql(
            using == null ? context.text() : using.span(),
            using == null ? new StatementIndex() : using.index(),
            () ->
                SqlTrees.select(
                    List.of(
                        SqlTrees.allColumns(table.name()),
                        using == null
                            ? SqlTrees.column(table.name(), column.name())
                            : using.newTree()),
                    SqlPlanner.boundTable(table.name()),
                    null));
    RowSource rows = context.rows(sql.prepare(query).requireBound().plan());
    RowEncoder old = new RowEncoder(table.table(), context.clock());
    Function<@Nullable Object[], @Nullable String[]> toRow =
        old.storedRowConverter(rows.types(), old.allPositions());
    RowEncoder.FieldEncoder converter =
        new RowEncoder(after.table(), context.clock())
            .assigner(column.position(), rows.types().get(old.width()));
    rewrite(
        after,
        write ->
            rows.forEach(
                values -> {
                  @Nullable String[] row = toRow.apply(values);
                  row[column.position()] = converter.encode(values[old.width()]);
                  write.accept(row);
                }));
  }

  /** Checks the constraints that read a column whose values have changed. */
  private void revalidate(WriteTarget after, Table.Column column, Span span) {
    ConstraintExecutor constraints = new ConstraintExecutor(transaction, context);
    new ConstraintValidator(transaction, context)
        .requireValues(after, column.nullable() ? List.of() : List.of(column.position()));
    after.table().constraints().stream()
        .filter(
            constraint ->
                ColumnReferences.columnsOf(constraint.syntax(), after.table()).contains(column))
        .forEach(
            constraint ->
                constraints.validate(after, constraint, constraint.attributes().validated(), span));
    ForeignKeyLink.to(after, context).stream()
        .filter(link -> link.parentKey().positions().contains(column.position()))
        .forEach(
            link ->
                constraints.validate(
                    link.child(),
                    link.constraint(),
                    link.constraint().attributes().validated(),
                    span));
  }

  /** The marks of the table's SERIAL columns, by position. */
  private Map<Integer, Long> marks() {
    transaction.serials().of(table, context);
    return new HashMap<>(transaction.serials().marksOf(table));
  }

  /** Replaces the table's records by the rows that a producer passes to its argument. */
  private static void rewrite(WriteTarget after, Consumer<Consumer<@Nullable String[]>> producer) {
    RecordFormatter formatter = after.formatter(/* replaces= */ true);
    try (RecordSink sink = after.open(PartWriter.Mode.REPLACE)) {
      producer.accept(
          row -> {
            byte[] record = formatter.record(row).getBytes(UTF_8);
            sink.write(record, 0, record.length);
          });
      sink.finish();
    }
  }
}
