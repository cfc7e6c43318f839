package dev.duroc.play;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.session.ScriptExecution;
import dev.duroc.session.Session;
import dev.duroc.session.grading.DataflowGraph;
import dev.duroc.session.grading.Grader;
import dev.duroc.session.grading.Verdict;
import dev.duroc.session.result.Result;
import dev.duroc.session.result.TableInfo;
import dev.duroc.session.translate.TranslationOptions;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.translate.pig.PigScript;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Handles one request, in its own read-only session. */
record RequestHandler(
    Session session, SessionOptions options, Source source, JsonResponse response) {
  private static final int MAX_RESULTS = 20;

  void listTables(List<Exercise> exercises) {
    for (TableInfo table : session.tables()) {
      try {
        List<List<@Nullable String>> columns = new ArrayList<>();
        session
            .columnsOf(table)
            .forEach(it -> columns.add(Arrays.asList(it.name(), it.typeName())));
        response.add(
            table.isInDefaultSchema() ? table.name() : table.schema() + "." + table.name(),
            List.of("column", "type"),
            columns);
      } catch (DurocException e) {
        response.report(e.diagnostic());
      }
    }
    for (Exercise exercise : exercises) {
      response
          .json()
          .withArrayProperty("exercises")
          .addObject()
          .put("title", exercise.title())
          .put("question", exercise.question());
    }
  }

  void translateSql() {
    PigScript script = session.translateQueries(source, response::report);
    response.json().put("text", script.text());
    for (PigScript.Part part : script.parts()) {
      for (Span clause : part.sql()) {
        if (clause.source().equals(source)) {
          ObjectNode link = response.json().withArrayProperty("links").addObject();
          link.putObject("sql").put("from", clause.start()).put("to", clause.end());
          link.putObject("pig").put("from", part.start()).put("to", part.end());
        }
      }
    }
    addGraph(new Source("script", script.text()));
  }

  void translatePig() {
    List<Diagnostic> problems = session.check(List.of(source));
    problems.forEach(response::report);
    if (problems.stream().allMatch(Diagnostic::isWarning)) {
      addGraph(source);
      try {
        response
            .json()
            .put(
                "text",
                session.translate(source, TranslationOptions.DEFAULT, response::report).text());
      } catch (DurocException e) {
        // A script that SQL cannot express is still valid.
        response.report(Diagnostic.warning(e.diagnostic().summary()).at(e.diagnostic().span()));
      }
    }
  }

  private void addGraph(Source script) {
    try {
      for (DataflowGraph.Node node : session.dataflowOf(script).nodes()) {
        ObjectNode step =
            response
                .json()
                .withArrayProperty("steps")
                .addObject()
                .put("name", node.name())
                .put("schema", node.schema());
        node.inputs().forEach(step.putArray("inputs")::add);
      }
    } catch (DurocException e) {
      // The script has no DUMP yet, or does more than compute a result, and so has no graph.
      response.json().putArray("steps");
    }
  }

  void run() throws IOException {
    ScriptExecution script =
        session.start(source, problem -> response.report(problem.diagnostic()));
    for (int shown = 0; shown < MAX_RESULTS; shown++) {
      Optional<Result> next = script.next();
      if (next.isEmpty()) {
        return;
      }
      try (Result result = next.get()) {
        response.add(result);
      }
    }
    response.report(Diagnostic.warning("the script was stopped after " + MAX_RESULTS + " results"));
  }

  void illustrate(int step) {
    DataflowGraph flow = session.dataflowOf(source);
    if (step >= 0 && step < flow.nodes().size()) {
      flow.illustrate(step).forEach(response::add);
    }
  }

  void check(Exercise exercise, Duration limit) {
    Grader grader = session.graderFor(new Source("solution", exercise.solution()));
    Verdict verdict = grader.grade("Your answer", () -> source, limit, 1);
    response
        .json()
        .put("same", verdict.kind() == Verdict.Kind.SAME)
        .put("headline", verdict.headline())
        .putArray("tables");
    verdict.grids().forEach(grid -> response.add(grid.name(), grid.columns(), grid.rows()));
    Diagnostic failure = verdict.result() == null ? verdict.error() : verdict.result().failure();
    if (failure != null) {
      response.report(failure);
    } else if (verdict.kind() == Verdict.Kind.DIFFERENT) {
      response.json().put("cause", verdict.remark());
    }
  }
}
