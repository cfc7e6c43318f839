package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Flatten;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.RexTrees;
import dev.duroc.builtin.type.PigType;
import dev.duroc.catalog.Table;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sql.function.ScalarFunction;
import dev.duroc.sql.function.SourcePosition;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.translate.pig.expression.FieldNames;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.IntervalTranslator;
import dev.duroc.translate.pig.expression.RexTranslator;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.NodeComments;
import dev.duroc.translate.pig.plan.PigReadyPlan;
import dev.duroc.translate.pig.plan.PigWindow;
import dev.duroc.translate.pig.plan.PlanProperties;
import dev.duroc.translate.pig.plan.ScalarRelation;
import dev.duroc.translate.pig.plan.SingleRowAssertion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Translates one query: holds the state that all node translators share, and dispatches on the kind
 * of node.
 */
final class QueryTranslator {
  private static final long ONE_REDUCER_BYTES = 64 << 20;

  private final PlannedQuery query;
  private final boolean readAgain;
  private final PigScriptBuilder script;
  private final PigReadyPlan readyPlan;
  private final Map<RelNode, PigRelation> translated = new HashMap<>();

  private final Map<Section, PigRelation> views;
  private final UnknownColumns unknownColumns;

  /**
   * Creates a translator for a query that reads the results of the sections in {@code views}. If
   * {@code readAgain} is set, later queries may compute with its own result.
   */
  QueryTranslator(
      PlannedQuery query,
      boolean readAgain,
      Map<Section, PigRelation> views,
      PigScriptBuilder script) {
    this.views = views;
    this.readAgain = readAgain;
    this.query = query;
    this.script = script;
    query.tables().values().stream()
        .min(Comparator.comparing(Table::name))
        .ifPresent(script::setLatestTable);
    PlanWalker.nodes(query.plan()).stream()
        .flatMap(node -> ExpectedNulls.in(node).stream())
        .forEach(script.guards()::expectNulls);
    this.unknownColumns = new UnknownColumns(query, this);
    this.readyPlan =
        PigReadyPlan.of(
            query,
            ColumnUsage.ofResult(query.plan().getRowType(), readAgain),
            script.guards(),
            /* keepsSemiJoins= */ unknownColumns.areInResult());
    unknownColumns.findWholeRows(readyPlan.plan());
  }

  /**
   * Writes the query's statements and returns its result, named {@code name} and with the given
   * column names, if any.
   */
  PigRelation run(String name, @Nullable List<String> columns) {
    requireSingleDraws();
    script.aliases().reserve(name);
    PigRelation rows = rows(readyPlan.plan());
    if (unknownColumns.keepsWholeRows()) {
      rows = new WholeRowTranslator(this).finish(rows);
      return rows.withAlias(script.endSection(rows.alias(), name));
    } else if (columns != null) {
      SortedMap<Integer, PigRelation.Column> named = new TreeMap<>();
      rows.columns().forEach((i, column) -> named.put(i, column.named(columns.get(i))));
      rows = rows.with(named);
    } else {
      rows = withIntervalsAsText(rows);
    }
    rows =
        unknownColumns.areInResult()
            ? unknownColumns.flatten(rows)
            : withPurpose(rows).materialize(script);
    explainRenamedColumns(columns == null ? query.columnNames() : columns, rows);
    return rows.withAlias(script.endSection(rows.alias(), name));
  }

  /** Says what the last FOREACH is for, if the SELECT list has been quoted above another. */
  private PigRelation withPurpose(PigRelation rows) {
    PigRelation.Pending pending = rows.pending();
    if (!pending.notes().isEmpty()
        || !pending.comment().purposes().isEmpty()
        || script.comments().hasNewQuote(pending.comment())) {
      return rows;
    }
    return rows.withComment(
        NodeComment.of(
            !rows.columns().values().stream().allMatch(PigRelation.Column::isField)
                ? "Compute the columns that SELECT asks for."
                : rows.columns().size() < rows.fields().size()
                    ? PigScriptBuilder.KEEPS_SELECTED
                    : "Give the columns the order and the names that SELECT asks for."),
        List.of());
  }

  /** Says so where a field cannot have the name that the query gives it. */
  private void explainRenamedColumns(List<String> written, PigRelation rows) {
    Map<String, String> foreign = new LinkedHashMap<>();
    rows.columns()
        .tailMap(0)
        .forEach(
            (index, column) -> {
              String name = written.get(index);
              if (name.matches("[A-Za-z]+")
                  && !PigKeywords.isFieldName(name)
                  && isWrittenAsName(name)) {
                script.explainField(
                    column.name(),
                    name + " is a keyword in Pig, so that column is called " + column.name() + ".");
              } else if (StringUtils.stripAccents(name).matches("(?s).*[\\p{L}&&[^A-Za-z]].*")
                  && mentions(name)) {
                foreign.put(column.name(), name + " is called " + column.name());
              }
            });
    if (!foreign.isEmpty()) {
      Util.last(script.body())
          .comments()
          .add(
              "Pig's names have only Latin letters, so "
                  + Assumptions.listed(foreign.values(), " and ")
                  + ".");
    }
  }

  /**
   * Whether a word is in the SQL as a name, and is not one that a column takes from its function or
   * its CASE.
   */
  private boolean isWrittenAsName(String word) {
    return !word.equals("case")
        && Pattern.compile("(?i)\\b" + word + "\\b(?!\\s*\\()")
            .matcher(query.text().source().text())
            .find();
  }

  UnknownColumns unknownColumns() {
    return unknownColumns;
  }

  /**
   * Whether the node's consumer computes with its columns or reorders them, and so needs a FOREACH.
   */
  boolean isRearranged(RelNode node) {
    return PlanWalker.nodes(readyPlan.plan()).stream()
        .anyMatch(
            each ->
                each instanceof Project project
                    && project.getInput().equals(node)
                    && !Lists.transform(
                            project.getProjects(), value -> PlanProperties.column(value).orElse(-1))
                        .equals(PlanProperties.columnsAmong(project.getProjects()).asList()));
  }

  /** Whether a subquery that is used as a value only selects a column of this LIMIT's rows. */
  boolean isReadAsScalar(Sort limit) {
    return script.style() == Style.TEXTBOOK
        && limit.fetch != null
        && PlanWalker.nodes(readyPlan.plan()).stream()
            .anyMatch(
                node ->
                    node instanceof ScalarRelation scalar
                        && belowProjections(scalar.getInput()).equals(limit));
  }

  static RelNode belowProjections(RelNode node) {
    return node instanceof Project project ? belowProjections(project.getInput()) : node;
  }

  /** Whether a node's column has only values of a table, and so no NULL that the query made. */
  boolean isFromTable(RelNode node, int column) {
    return readyPlan.properties().sourceColumnType(node, column).isPresent();
  }

  private PigRelation withIntervalsAsText(PigRelation rows) {
    List<RelDataTypeField> intervals =
        query.plan().getRowType().getFieldList().stream()
            .filter(field -> SqlTypeUtil.isInterval(field.getType()))
            .filter(field -> !rows.expression(field.getIndex()).type().equals(PigType.CHARARRAY))
            .toList();
    if (intervals.isEmpty()) {
      return rows;
    }
    PigRelation lengths = rows.ensureFields("lengths", script);
    List<String> notes = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(lengths.columns());
    for (RelDataTypeField field : intervals) {
      PigRelation.Column column = lengths.column(field.getIndex());
      columns.put(
          field.getIndex(),
          column.with(
              IntervalTranslator.toText(column.expression(), script.deferringNotesTo(notes))));
    }
    return lengths.with(columns).withComment(NodeComment.NONE, notes);
  }

  /** Pig would draw again for each copy of a volatile call, such as the operand of a CASE. */
  private void requireSingleDraws() {
    Set<SqlOperator> seen = new HashSet<>();
    RexShuttle finder =
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            if (!call.getOperator().isDeterministic()
                && call.getOperator() instanceof ScalarFunction
                && !seen.add(call.getOperator())) {
              throw RexTranslator.unsupported("a random value that is tested more than once")
                  .at(SourcePosition.of(call))
                  .fix("select it in a subquery, and test that column")
                  .toException();
            }
            return super.visitCall(call);
          }
        };
    Traverser.forGraph(RelNode::getInputs)
        .depthFirstPreOrder(readyPlan.plan())
        .forEach(node -> node.accept(finder));
  }

  /** Translates a node. Its statements are written on the first call, and the result is cached. */
  PigRelation rows(RelNode node) {
    PigRelation rows = translated.get(node);
    if (rows == null) {
      try {
        Optional<PigRelation> whole =
            unknownColumns.keepsWholeRows(node)
                ? new WholeRowTranslator(this).translate(node)
                : Optional.empty();
        rows = whole.orElseGet(() -> translate(node)).retain(usage(node).used());
      } catch (DurocException e) {
        throw e.orAt(comment(node).span());
      }
      findOwnNulls(node, rows);
      if (isShared(node)) {
        rows = shared(rows);
        script.share(rows.alias());
        script.splits();
      }
      translated.put(node, rows);
    }
    return rows;
  }

  /** Whether a FILTER has more than comparisons of columns and constants. A later query's may. */
  boolean filtersWithFunction() {
    return readAgain
        || PlanWalker.nodes(readyPlan.plan()).stream()
            .filter(Filter.class::isInstance)
            .anyMatch(
                filter ->
                    !RexTrees.find(
                            filter,
                            part ->
                                part instanceof RexCall call
                                    && !call.isA(SqlKind.COMPARISON)
                                    && !call.isA(
                                        EnumSet.of(
                                            SqlKind.AND,
                                            SqlKind.OR,
                                            SqlKind.NOT,
                                            SqlKind.IS_NULL,
                                            SqlKind.IS_NOT_NULL,
                                            SqlKind.IS_TRUE))
                                    && SqlCasts.constant(call) == null
                                    && PlanProperties.column(call).isEmpty())
                        .isEmpty());
  }

  /** Whether the query itself asks if some string is NULL. */
  boolean testsStringForNull() {
    return PlanWalker.nodes(query.plan()).stream()
        .anyMatch(
            node ->
                !RexTrees.find(
                        node,
                        part ->
                            part instanceof RexCall call
                                && call.getOperator()
                                    .getName()
                                    .matches("IS (NOT )?(NULL|DISTINCT FROM)|COALESCE")
                                && SqlTypeUtil.isCharacter(call.getOperands().get(0).getType()))
                    .isEmpty());
  }

  /** Pig starts a reducer for each gigabyte of a job's input, which a join may multiply. */
  boolean mayHaveSeveralReducers() {
    return query.tables().values().stream()
            .mapToLong(table -> script.data().sizeOf(table.path()))
            .sum()
        > ONE_REDUCER_BYTES;
  }

  /**
   * Whether PigStorage cannot read some file. The CSV loader then skips the others' headers too.
   */
  boolean needsCsvLoader() {
    return query.tables().values().stream()
        .anyMatch(
            table ->
                table.format() instanceof FileFormat.Table format
                    && format.dialect().quoted()
                    && script.plainFile(table).isEmpty());
  }

  long scansOf(Table table) {
    return query.tables().values().stream().filter(table::equals).count();
  }

  /** Whether the SQL has a name, rather than Calcite having made it up. */
  boolean mentions(String name) {
    return Strings.CI.contains(query.text().source().text(), name);
  }

  PigScriptBuilder script() {
    return script;
  }

  ColumnUsage usage(RelNode node) {
    return readyPlan.usages().of(node);
  }

  boolean isShared(RelNode node) {
    return readyPlan.usages().consumers(node) > 1;
  }

  NodeComment comment(RelNode node) {
    return readyPlan.comments().of(node);
  }

  NodeComments comments() {
    return readyPlan.comments();
  }

  /** Finds the columns in which the query itself makes NULLs, or passes on those that it made. */
  private void findOwnNulls(RelNode node, PigRelation rows) {
    Guards guards = script.guards();
    rows.columns()
        .forEach(
            (index, column) -> {
              List<String> read = FieldNames.in(column.expression().expression());
              if (column.expression().nullable()
                  && (isPadded(node, index)
                      || (read.isEmpty() && !unknownColumns.keepsWholeRows(node))
                      || read.stream().anyMatch(guards::hasOwnNulls))) {
                guards.addOwnNulls(column.name());
              }
            });
  }

  /**
   * Materialises the columns so that several consumers do not evaluate them again. Constants stay
   * inline.
   */
  private PigRelation shared(PigRelation rows) {
    SortedMap<Integer, PigRelation.Column> constants =
        Maps.filterValues(
            rows.columns(), column -> column != null && column.expression().constant() != null);
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    columns.keySet().removeAll(constants.keySet());
    PigRelation computed = rows.with(columns).ensureFields(script);
    columns = new TreeMap<>(computed.columns());
    columns.putAll(constants);
    return computed.with(columns);
  }

  /** Whether a column is on the NULL side of an outer join, or is the result of a window. */
  private static boolean isPadded(RelNode node, int column) {
    if (node instanceof Join join && !(join.getRight() instanceof ScalarRelation)) {
      return column < RelNodes.width(join.getLeft())
          ? join.getJoinType().generatesNullsOnLeft()
          : join.getJoinType().generatesNullsOnRight();
    }
    return node instanceof PigWindow && column >= RelNodes.width(node.getInput(0));
  }

  private PigRelation translate(RelNode node) {
    if (node instanceof AliasScan named) {
      script.splits();
      PigRelation rows = requireNonNull(views.get(named.section()));
      return rows.withSubject(
          rows.alias().replaceFirst("_(updated|remaining|extended|altered|emptied)(_\\d+)?$", ""));
    } else if (node instanceof FileScan scan && query.tables().containsKey(scan)) {
      return ScanTranslator.translate(requireNonNull(query.tables().get(scan)), scan, this);
    } else if (node instanceof Values
        || (node instanceof Union && ValuesTranslator.isValues(node))) {
      return ValuesTranslator.translate(node, this);
    } else if (node instanceof Filter filter) {
      return FilterTranslator.translate(filter, this);
    } else if (node instanceof Project project) {
      return ProjectTranslator.translate(project, this);
    } else if (node instanceof Aggregate aggregate) {
      return Aggregate.isSimple(aggregate)
          ? GroupByTranslator.translate(aggregate, this)
          : GroupingSetsTranslator.translate(aggregate, this);
    } else if (node instanceof Sort sort) {
      return SortTranslator.translate(sort, this);
    } else if (node instanceof PigWindow window) {
      return WindowTranslator.translate(window, this);
    } else if (node instanceof Flatten flatten) {
      return UnnestTranslator.translate(flatten, this);
    } else if (node instanceof SingleRowAssertion check) {
      return FilterTranslator.translate(check, this);
    } else if (node instanceof Union union) {
      return UnionTranslator.translate(union, this);
    } else if (node instanceof Join join) {
      return JoinTranslator.translate(join, this);
    }
    throw RexTranslator.unsupported("a view that is a script").toException();
  }
}
