package dev.duroc.session.run;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.SqlValues;
import dev.duroc.database.Caller;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.latin.syntax.Declaration;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.session.plan.Planner;
import dev.duroc.session.result.ResultPlan;
import dev.duroc.session.result.Table;
import dev.duroc.session.workspace.Workspace;
import dev.duroc.sql.Sql;
import dev.duroc.storage.FilePath;
import java.util.List;
import java.util.function.Consumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** Lends a statement that writes the planner and the engine of its script. */
public record ScriptCaller(
    Workspace workspace, Planner planner, Runner runner, List<@Nullable String> arguments)
    implements Caller {
  @Override
  public Sql sql() {
    return planner.sql();
  }

  @Override
  public void run(
      RelNode plan,
      List<RelDataType> parameterTypes,
      List<@Nullable String> texts,
      Consumer<@Nullable Object[]> rows) {
    ResultPlan query = ResultPlan.of(plan, plan.getRowType().getFieldNames(), parameterTypes);
    try (Table result =
        runner.stream(query, new Arguments(texts).readAs(query.shape().arguments()))) {
      for (@Nullable Object[] row = result.next(); row != null; row = result.next()) {
        rows.accept(row);
      }
    }
  }

  @Override
  public RelNode load(Operator.Load load, dev.duroc.catalog.Declaration table) {
    ImmutableList<Declaration> fields =
        table.columns().stream()
            .map(
                column ->
                    new Declaration(
                        column.span(),
                        column.name(),
                        SqlValues.pigType(column.type().toType(planner.types()))))
            .collect(toImmutableList());
    return planner
        .relation(new Operator.Load(load.span(), load.path(), load.using(), fields))
        .planForSql();
  }

  @Override
  public FilePath directory(boolean local) {
    return local ? workspace.localDirectory() : workspace.directory();
  }

  @Override
  public void warn(Diagnostic warning) {
    runner.warn(warning);
  }

  @Override
  public void checkNotCancelled() {
    runner.checkNotCancelled();
  }
}
