package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PlanProperties;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Translates {@code SELECT *} of a table whose columns are not all known, in a textbook script. The
 * file is loaded with no schema, so that every column is kept. A query that only filters, sorts and
 * limits reads its columns by position. Any other names them, and carries the rest in a tuple.
 */
final class UnknownColumns {
  private final QueryTranslator translator;
  private final PigScriptBuilder script;
  private final List<String> resultNames;
  private final boolean keepsWholeRows;

  /** The columns by which whole rows are filtered or sorted. */
  private ImmutableBitSet tested = ImmutableBitSet.of();

  UnknownColumns(PlannedQuery query, RelNode readyPlan, QueryTranslator translator) {
    this.translator = translator;
    this.script = translator.script();
    this.resultNames = query.plan().getRowType().getFieldNames();
    RelNode node = readyPlan;
    boolean maySort = true;
    while (passesRowsOn(node) || (maySort && node instanceof Sort sort && sortsByPosition(sort))) {
      if (node instanceof Sort sort) {
        tested = tested.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
      }
      maySort &= node instanceof Project;
      if (node instanceof Filter filter) {
        tested = tested.union(RelOptUtil.InputFinder.bits(filter.getCondition()));
      }
      node = node.getInput(0);
    }
    Table table = node instanceof FileScan scan ? query.tables().get(scan) : null;
    this.keepsWholeRows = table != null && isPlaceholder(table, table.columns().size() - 1);
  }

  private static boolean passesRowsOn(RelNode node) {
    return node instanceof Filter
        || (node instanceof Sort limit
            && limit.getCollation().getKeys().isEmpty()
            && limit.offset == null)
        || (node instanceof Project project
            && RexUtil.isIdentity(project.getProjects(), project.getInput().getRowType()));
  }

  /** Whether a sort of a result that has unknown columns needs no flag for NULL, and no RANK. */
  private boolean sortsByPosition(Sort sort) {
    return areInResult()
        && sort.offset == null
        && sort.getCollation().getFieldCollations().stream()
            .noneMatch(
                key ->
                    key.direction.isDescending()
                            == (key.nullDirection == RelFieldCollation.NullDirection.FIRST)
                        && script
                            .guards()
                            .needs(
                                Guard.nulls(
                                    sort.getRowType().getFieldNames().get(key.getFieldIndex()))));
  }

  /** Writes ORDER on whole rows, after a FOREACH that casts the keys that are not text. */
  PigRelation sort(List<RelFieldCollation> order, PigRelation rows, NodeComment comment) {
    ImmutableBitSet typed =
        ImmutableBitSet.of(
            RelCollations.ordinals(order).stream()
                .filter(key -> !rows.expression(key).type().equals(PigType.CHARARRAY))
                .toList());
    String input = rows.alias();
    if (!typed.isEmpty()) {
      ImmutableList.Builder<GenerateItem> items = ImmutableList.builder();
      for (int i = 0; i < typed.length(); i++) {
        items.add(GenerateItem.of(typed.get(i) ? rows.expression(i).value() : position(i)));
      }
      items.add(
          GenerateItem.of(new Expression.Range(Span.NOWHERE, position(typed.length()), null)));
      script
          .comments()
          .explain(
              "A column with no type would sort as text, so cast it. $"
                  + typed.length()
                  + " .. is the rest of the row.");
      input =
          script.assign(
              "typed_" + Nouns.plural(rows.subject()),
              rows.subject(),
              new Operator.Foreach(
                  Span.NOWHERE, Name.of(input), ImmutableList.of(), items.build()));
    }
    script.comments().add(comment);
    ImmutableList<SortKey> keys =
        order.stream()
            .map(key -> new SortKey(position(key.getFieldIndex()), key.direction.isDescending()))
            .collect(toImmutableList());
    return rows.withAlias(
        script.assign(
            NameSuggester.sorted(order, rows),
            rows.subject(),
            new Operator.Order(Span.NOWHERE, Name.of(input), keys, null)));
  }

  private static Expression.Position position(int index) {
    return new Expression.Position(Span.NOWHERE, index);
  }

  /** Whether the result is some of a file's lines, whose columns go by position. */
  boolean keepsWholeRows() {
    return keepsWholeRows;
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
        && (usage.used().get(last) || (areInResult() && translator.scansOf(table) > 1));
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
          PigExpression.of(
                  new Expression.Position(Span.NOWHERE, field.getIndex()), PigType.BYTEARRAY, true)
              .cast(type.equals(PigType.BIGDECIMAL) ? PigType.DOUBLE : type);
      columns.put(
          field.getIndex(),
          new PigRelation.Column(
              ScanTranslator.fieldName(table, field.getName(), names, notes::add), value, owner));
    }
    Expression rest =
        new Expression.Range(Span.NOWHERE, new Expression.Position(Span.NOWHERE, known), null);
    // The plan has the tuple as text, and does nothing with it.
    columns.put(
        known,
        new PigRelation.Column(
            GivenData.OTHER_COLUMNS,
            PigExpression.of(Expression.call("TOTUPLE", rest), PigType.CHARARRAY, false),
            owner));
    if (known > 0) {
      script.assumptions().addLeadingColumns();
    }
    if (keepsWholeRows && known > 0) {
      script.comments().explain("With no schema, LOAD keeps every column, as SELECT * asks.");
    }
    LoadWriter load = new LoadWriter(table, format, new TreeMap<>(), translator);
    PigRelation lines = load.write(translator.comment(scan), columns, scan.location().span());
    if (keepsWholeRows) {
      describePositions(scan);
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
        tested.asList().stream()
            .map(column -> "$" + column + " is " + scan.getRowType().getFieldNames().get(column))
            .toList();
    if (!positions.isEmpty()) {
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
