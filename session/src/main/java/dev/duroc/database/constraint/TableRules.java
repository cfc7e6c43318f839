package dev.duroc.database.constraint;

import com.google.common.base.Suppliers;
import dev.duroc.catalog.ColumnReferences;
import dev.duroc.catalog.IdentityColumns;
import dev.duroc.catalog.NamedConstraint;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.store.RecordFormatter;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.RowExpression;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.ValuesEvaluator;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqltype.BasicType;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What must be done to each row of a table, prepared once for a transaction. Each part is prepared
 * when it is first needed.
 */
public final class TableRules {
  private record Check(
      NamedConstraint<TableSyntax.Check> constraint,
      List<Integer> positions,
      RowExpression isFalse) {}

  /** A foreign key of the table. Only a row that has such a key needs its parent to exist. */
  record Reference(
      NamedConstraint<TableSyntax.ForeignKey> constraint,
      KeyExtractor key,
      Supplier<ForeignKeyLink> link) {
    boolean mayBeSelfReference(WriteTarget table) {
      return constraint.syntax().table().unquoted().equalsIgnoreCase(table.name());
    }
  }

  private final WriteTarget target;
  private final ValuesEvaluator values;
  private final Set<Integer> alwaysGenerated;
  private final Set<String> plannedClauses = new HashSet<>();
  private final Supplier<RecordFormatter> formatter;
  private final Supplier<List<SerialCounters.Counter>> counters;
  private final Supplier<List<Check>> checks;
  private final Supplier<List<UniqueKey>> keys;
  private final Supplier<List<Reference>> references;
  private final Supplier<List<ForeignKeyLink>> referrers;

  TableRules(WriteTarget target, SerialCounters serials, StatementContext context) {
    this.target = target;
    TableDefinition table = target.table();
    values = new ValuesEvaluator(table, context.clock());
    alwaysGenerated = new IdentityColumns(table).alwaysGenerated();
    formatter = Suppliers.memoize(() -> target.formatter(/* replaces= */ false));
    counters = Suppliers.memoize(() -> serials.forNumbering(target, context));
    // PostgreSQL tests them in order of name.
    checks =
        Suppliers.memoize(
            () ->
                enforced(TableSyntax.Check.class)
                    .sorted(Comparator.comparing(NamedConstraint::name))
                    .map(check -> compile(check, context))
                    .toList());
    keys =
        Suppliers.memoize(
            () ->
                table.constraints(TableSyntax.Key.class).stream()
                    .map(key -> new UniqueKey(key, KeyExtractor.of(key.syntax(), target, context)))
                    .toList());
    references =
        Suppliers.memoize(
            () ->
                enforced(TableSyntax.ForeignKey.class)
                    .map(
                        key ->
                            new Reference(
                                key,
                                ForeignKeyLink.childKeyOf(target, key.syntax(), context),
                                Suppliers.memoize(() -> ForeignKeyLink.of(target, key, context))))
                    .toList());
    referrers =
        Suppliers.memoize(
            () ->
                ForeignKeyLink.to(target, context).stream()
                    .filter(link -> link.constraint().attributes().enforced())
                    .toList());
  }

  public WriteTarget target() {
    return target;
  }

  public ValuesEvaluator values() {
    return values;
  }

  public RowEncoder encoder() {
    return values.encoder();
  }

  /** The format of the rows that are added to those that the table has. */
  public RecordFormatter formatter() {
    return formatter.get();
  }

  public List<SerialCounters.Counter> counters() {
    return counters.get();
  }

  public List<UniqueKey> keys() {
    return keys.get();
  }

  List<Reference> references() {
    return references.get();
  }

  /** The foreign keys that refer to the table. */
  public List<ForeignKeyLink> referrers() {
    return referrers.get();
  }

  /**
   * Whether this is not the first call for a clause's text, whose errors have then been reported.
   */
  public boolean hasPlanned(String clause) {
    return !plannedClauses.add(clause);
  }

  /** Gives a number to each SERIAL column of a row that has no value. */
  public void number(@Nullable String[] row) {
    for (SerialCounters.Counter counter : counters()) {
      number(row, counter.position());
    }
  }

  /** Gives a number to a column that has no value, if it is a SERIAL. */
  public void number(@Nullable String[] row, int position) {
    for (SerialCounters.Counter counter : counters()) {
      if (counter.position() == position && row[position] == null) {
        row[position] = encoder().encode(position, counter.next(), BasicType.BIGINT);
      }
    }
  }

  /** Fails if a column, to which a statement gives a value, is GENERATED ALWAYS. */
  public void requireNotGenerated(int position, Span value) {
    if (alwaysGenerated.contains(position)) {
      throw Diagnostic.error(
              ErrorCode.GENERATED_ALWAYS,
              "`" + target.table().columns().get(position).name() + "` cannot be given a value")
          .at(value)
          .because("it is GENERATED ALWAYS")
          .fix("write DEFAULT or, in an INSERT, `OVERRIDING SYSTEM VALUE` before the values")
          .toException();
    }
  }

  public void requireNotNull(@Nullable String[] row) {
    for (Table.Column column : target.table().columns()) {
      if (row[column.position()] == null
          && (!column.nullable() || target.table().serials().contains(column.name()))) {
        throw ConstraintErrors.missingValue(target.name(), column.name());
      }
    }
  }

  public void requireChecks(@Nullable String[] row) {
    checks.get().forEach(check -> require(check, row));
  }

  /** The columns that the CHECKs read. */
  Stream<Integer> checkedColumns() {
    return checks.get().stream().flatMap(check -> check.positions().stream());
  }

  /** Compiles a CHECK and, if {@code ofRows}, tests every row of the table. */
  void validate(
      NamedConstraint<TableSyntax.Check> constraint, boolean ofRows, StatementContext context) {
    Check check = compile(constraint, context);
    if (ofRows) {
      target.forEachRow(check.positions(), context, row -> require(check, row));
    }
  }

  private void require(Check check, @Nullable String[] row) {
    if (check.isFalse().holdsFor(encoder().decode(row, check.positions()))) {
      throw ConstraintErrors.failedCheck(target, check.constraint(), check.positions(), row)
          .toException();
    }
  }

  private Check compile(NamedConstraint<TableSyntax.Check> check, StatementContext context) {
    RowExpression isFalse = RowExpression.is(false, check.syntax().condition(), target, context);
    List<Integer> read =
        ColumnReferences.columnsOf(check.syntax(), target.table()).stream()
            .map(Table.Column::position)
            .toList();
    // One that names no column may read the whole row.
    return new Check(check, read.isEmpty() ? encoder().allPositions() : read, isFalse);
  }

  private <T extends TableSyntax.Constraint> Stream<NamedConstraint<T>> enforced(Class<T> kind) {
    return target.table().constraints(kind).stream()
        .filter(constraint -> constraint.attributes().enforced());
  }
}
