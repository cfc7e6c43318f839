package dev.duroc.session.run;

import dev.duroc.engine.Run;
import dev.duroc.explain.Explanation;
import dev.duroc.explain.Illustrator;
import dev.duroc.explain.Layouts;
import dev.duroc.explain.Step;
import dev.duroc.session.result.Column;
import dev.duroc.session.result.Table;
import dev.duroc.session.result.Text;
import dev.duroc.stage.Trace;
import dev.duroc.statement.PlanFormat;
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

/** The results of EXPLAIN and ILLUSTRATE, in either language. */
public record Insights(Runner runner, List<@Nullable Object> arguments) {
  /** Explains the last of some steps. If it is to be {@code measured}, this runs it. */
  public Text explain(List<Step> steps, PlanFormat format, boolean measured) {
    List<Trace.Leg> legs;
    try (Run run = runner.start(List.of(Util.last(steps).plan()), arguments)) {
      legs = run.trace(0, measured);
    }
    return Text.of("plan", Layouts.lines(Explanation.of(steps, legs, measured), format));
  }

  /** A table with a part for each step. Its own rows are those of all steps, as text. */
  public Table illustrate(List<Step> steps) {
    return illustrate(steps, step -> true);
  }

  /** The same, with only some of the steps shown. */
  public Table illustrate(List<Step> steps, Predicate<Step> shown) {
    List<Table.Part> parts = new ArrayList<>();
    List<@Nullable Object[]> all = new ArrayList<>();
    for (Illustrator.Picture picture :
        Illustrator.illustrate(steps, plans -> runner.startHere(plans, arguments))) {
      Step step = picture.step();
      if (!shown.test(step)) {
        continue;
      }
      List<Column> columns =
          Column.zip(picture.columns(), RelOptUtil.getFieldTypeList(step.plan().getRowType()));
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (Tuple row : picture.rows()) {
        rows.add(row.fields().toArray());
        all.add(
            new Object[] {step.name(), String.join(",", picture.columns()), text(row, columns)});
      }
      String remark =
          picture.cut()
              ? " (the first " + rows.size() + " rows)"
              : rows.isEmpty() ? " (no example gets this far)" : "";
      parts.add(new Table.Part(step.text() + remark, Table.of(columns, rows)));
    }
    RelDataType text =
        steps.get(0).plan().getCluster().getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
    List<Column> heading =
        Stream.of("step", "fields", "row").map(name -> new Column(name, text)).toList();
    return Table.of(heading, all).inParts(parts);
  }

  private static String text(Tuple row, List<Column> columns) {
    return IntStream.range(0, row.size())
        .mapToObj(i -> Optional.ofNullable(row.get(i)).map(columns.get(i)::text).orElse(""))
        .collect(Collectors.joining(",", "(", ")"));
  }
}
