package dev.duroc.session.run;

import dev.duroc.engine.QueryExecution;
import dev.duroc.explain.ExplainFormatter;
import dev.duroc.explain.Explanation;
import dev.duroc.explain.Illustrator;
import dev.duroc.explain.SourceStep;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.result.RowsResult;
import dev.duroc.session.result.TextResult;
import dev.duroc.sqlparser.tree.PlanFormat;
import dev.duroc.stage.ExecutionTrace;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Runs EXPLAIN and ILLUSTRATE, for either language. */
public record ExplainRunner(PlanRunner runner) {
  /**
   * Explains the last of the steps. With {@code measured}, also runs it, as EXPLAIN ANALYZE does.
   */
  public TextResult explain(List<SourceStep> steps, PlanFormat format, boolean measured) {
    List<ExecutionTrace.StageTrace> legs;
    try (QueryExecution execution = runner.start(List.of(Util.last(steps).plan()))) {
      legs = execution.trace(0, measured);
    }
    return TextResult.of(
        "plan", ExplainFormatter.lines(Explanation.of(steps, legs, measured), format));
  }

  /**
   * Runs ILLUSTRATE. The result has one part for each step; its own rows are those of all the
   * steps, as text.
   */
  public RowsResult illustrate(List<SourceStep> steps) {
    return illustrate(steps, step -> true);
  }

  /** Runs ILLUSTRATE, showing only the steps that match {@code shown}. */
  public RowsResult illustrate(List<SourceStep> steps, Predicate<SourceStep> shown) {
    List<RowsResult.Part> parts = new ArrayList<>();
    List<@Nullable Object[]> all = new ArrayList<>();
    for (Illustrator.StepExample stepExample :
        Illustrator.illustrate(steps, runner::startLocally)) {
      SourceStep step = stepExample.step();
      if (!shown.test(step)) {
        continue;
      }
      List<ResultColumn> columns =
          ResultColumn.zip(
              stepExample.columns(), RelOptUtil.getFieldTypeList(step.plan().getRowType()));
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (Tuple row : stepExample.rows()) {
        rows.add(row.fields().toArray());
        all.add(
            new Object[] {
              step.name(), String.join(",", stepExample.columns()), text(row, columns)
            });
      }
      String remark =
          stepExample.truncated()
              ? " (the first " + rows.size() + " rows)"
              : rows.isEmpty() ? " (no example gets this far)" : "";
      parts.add(
          new RowsResult.Part(
              step.text() + remark, RowsResult.of(columns, runner.timeZone(), rows)));
    }
    RelDataType text =
        steps.get(0).plan().getCluster().getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
    List<ResultColumn> heading =
        Stream.of("step", "fields", "row").map(name -> new ResultColumn(name, text)).toList();
    return RowsResult.of(heading, all).withParts(parts);
  }

  private String text(Tuple row, List<ResultColumn> columns) {
    return IntStream.range(0, row.size())
        .mapToObj(
            i ->
                Optional.ofNullable(row.get(i))
                    .map(value -> columns.get(i).text(value, runner.timeZone()))
                    .orElse(""))
        .collect(Collectors.joining(",", "(", ")"));
  }
}
