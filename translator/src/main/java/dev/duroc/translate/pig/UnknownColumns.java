package dev.duroc.translate.pig;

import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.Strings;

/**
 * Translates {@code SELECT *} of a table whose columns are not all known, in a textbook script. The
 * file is loaded with no schema, so that every column is kept. A query with a {@link WholeRowPath}
 * reads its columns by position. Any other names them, and carries the rest in a tuple.
 */
final class UnknownColumns {
  private final PlannedQuery query;
  private final QueryTranslator translator;
  private final PigScriptBuilder script;
  private final List<String> resultNames;
  private final Set<Table> loadedByPosition = new HashSet<>();
  private Set<RelNode> wholeRows = Set.of();

  UnknownColumns(PlannedQuery query, QueryTranslator translator) {
    this.query = query;
    this.translator = translator;
    this.script = translator.script();
    this.resultNames = query.plan().getRowType().getFieldNames();
  }

  /** Decides whether the plan can go by position. */
  void findWholeRows(RelNode readyPlan) {
    wholeRows =
        WholeRowPath.of(
            readyPlan,
            translator,
            scan ->
                Optional.ofNullable(query.tables().get(scan))
                    .filter(table -> isPlaceholder(table, table.columns().size() - 1))
                    .isPresent());
  }

  /** Whether the result is made of a file's whole lines, whose columns go by position. */
  boolean keepsWholeRows() {
    return !wholeRows.isEmpty();
  }

  boolean keepsWholeRows(RelNode node) {
    return wholeRows.contains(node);
  }

  boolean isPlaceholder(Table table, int column) {
    return script.data().isGuessed(table.path())
        && isPlaceholder(table.columns().get(column).name());
  }

  /** Calcite numbers the placeholders of several tables. */
  private boolean isPlaceholder(String name) {
    return name.matches(GivenData.OTHER_COLUMNS + "\\d*")
        && !translator.mentions(GivenData.OTHER_COLUMNS);
  }

  boolean areRead(Table table, ColumnUsage usage) {
    int last = table.columns().size() - 1;
    return isPlaceholder(table, last)
        && (usage.used().get(last)
            || (areInResult() && !keepsWholeRows() && translator.scansOf(table) > 1));
  }

  /** Whether the script has loaded a table with no schema, to go by position. */
  boolean isLoadedByPosition(Table table) {
    return loadedByPosition.contains(table);
  }

  boolean areInResult() {
    return resultNames.stream().anyMatch(this::isPlaceholder);
  }

  PigRelation load(Table table, FileFormat.Table format, FileScan scan, String owner) {
    int known = table.columns().size() - 1;
    if (translator.usage(scan).inspected().get(known)) {
      throw RexTranslator.unsupported("this use of `*`")
          .because("the columns of `" + table.name() + "` are not known")
          .fix("name the columns, or give the CREATE TABLE too")
          .toException();
    }
    PigNameAllocator names = new PigNameAllocator();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    List<String> notes = new ArrayList<>();
    for (RelDataTypeField field : Util.skipLast(scan.getRowType().getFieldList())) {
      PigType type = RexTranslator.pigType(field.getType());
      PigExpression value =
          WholeRowTranslator.column(
              field.getIndex(), type.equals(PigType.BIGDECIMAL) ? PigType.DOUBLE : type, true);
      columns.put(
          field.getIndex(),
          new PigRelation.Column(
              ScanTranslator.fieldName(table, field.getName(), names, notes::add), value, owner));
    }
    Expression rest = WholeRowTranslator.from(known);
    boolean byPosition = keepsWholeRows(scan);
    // The plan has the other columns as one text, and does nothing with it.
    columns.put(
        known,
        new PigRelation.Column(
            GivenData.OTHER_COLUMNS,
            PigExpression.of(
                byPosition ? rest : Expression.call("TOTUPLE", rest), PigType.CHARARRAY, false),
            owner));
    if (known > 0) {
      script.assumptions().addLeadingColumns();
    }
    if (byPosition && loadedByPosition.add(table)) {
      describePositions(scan);
    }
    LoadWriter load = new LoadWriter(table, format, new TreeMap<>(), translator);
    PigRelation lines = load.write(translator.comment(scan), columns, scan.location().span());
    if (byPosition) {
      return lines;
    }

    notes.add(
        "Name the columns that the query uses. SELECT * needs the rest too, so keep them in a tuple.");
    return lines
        .withComment(NodeComment.NONE, notes)
        .copy(
            script.aliases().isFree(table.name()) ? table.name() : "named_" + table.name(), script);
  }

  private void describePositions(FileScan scan) {
    List<String> positions =
        Util.skipLast(scan.getRowType().getFieldList()).stream()
            .filter(field -> Strings.CI.contains(query.text().text(), field.getName()))
            .map(field -> "$" + field.getIndex() + " is " + field.getName())
            .toList();
    if (!positions.isEmpty()) {
      script.comments().note("With no schema, LOAD keeps every column, as SELECT * asks.");
      script
          .comments()
          .explain("Columns go by position: " + Assumptions.listed(positions, " and ") + ".");
    }
  }

  /** Writes the query's last FOREACH, which turns the tuples back into columns. */
  PigRelation flatten(PigRelation result) {
    PigRelation rows = result.pending().grouped() ? result.ensureFields(script) : result;
    return ForeachWriter.flattenTuples(
        rows.withComment(
            NodeComment.of("FLATTEN turns the tuple of other columns back into columns."),
            List.of()),
        column -> isPlaceholder(resultNames.get(column)),
        script);
  }

  /**
   * Drops the cast of a position that is only compared with constants of its type, since Pig casts
   * it to that type itself.
   */
  static PigRelation withoutImpliedCasts(PigRelation rows, List<RexNode> conjuncts) {
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    columns.replaceAll(
        (index, column) -> {
          PigExpression value = column.expression();
          return value.expression() instanceof Expression.Cast cast
                  && cast.operand() instanceof Expression.Position
                  && conjuncts.stream().allMatch(test -> impliesCast(test, index, value.type()))
              ? column.with(PigExpression.of(cast.operand(), value.type(), value.nullable()))
              : column;
        });
    return rows.with(columns);
  }

  private static boolean impliesCast(RexNode test, int column, PigType type) {
    if (!RelOptUtil.InputFinder.bits(test).get(column)) {
      return true;
    }
    List<RexNode> operands = test instanceof RexCall call ? call.getOperands() : List.of();
    if (test.isA(EnumSet.of(SqlKind.AND, SqlKind.OR, SqlKind.NOT))) {
      return operands.stream().allMatch(part -> impliesCast(part, column, type));
    }
    return operands.size() > 1
        && (test.isA(SqlKind.BINARY_COMPARISON)
            || ((RexCall) test).getOperator().getName().equals("LIKE"))
        && PlanProperties.column(operands.get(0)).isPresent()
        && SqlCasts.constant(operands.get(1)) != null
        && (type.equals(PigType.INT) || type.equals(PigType.CHARARRAY))
        && RexTranslator.pigType(operands.get(1).getType()).equals(type);
  }
}
