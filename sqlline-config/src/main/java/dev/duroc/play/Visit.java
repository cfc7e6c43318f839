package dev.duroc.play;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.session.Script;
import dev.duroc.session.Session;
import dev.duroc.session.result.Listed;
import dev.duroc.session.result.Result;
import dev.duroc.session.study.Dataflow;
import dev.duroc.session.study.Marker;
import dev.duroc.session.study.Verdict;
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

/** Does what one request asks, in a read-only session of its own. */
record Visit(Session session, SessionOptions options, Source source, Reply reply) {
  private static final int MOST_RESULTS = 20;

  void listTables(List<Exercise> exercises) {
    for (Listed table : session.tables()) {
      try {
        List<List<@Nullable String>> columns = new ArrayList<>();
        session
            .columnsOf(table.name())
            .forEach(it -> columns.add(Arrays.asList(it.name(), it.typeName())));
        reply.add(table.name(), List.of("column", "type"), columns);
      } catch (DurocException e) {
        reply.report(e.diagnostic());
      }
    }
    for (Exercise exercise : exercises) {
      reply
          .json()
          .withArrayProperty("exercises")
          .addObject()
          .put("title", exercise.title())
          .put("question", exercise.question());
    }
  }

  void translateSql() {
    PigScript script = session.translateQueries(source, reply::report);
    reply.json().put("text", script.text());
    for (PigScript.Part part : script.parts()) {
      for (Span clause : part.sql()) {
        if (clause.source().equals(source)) {
          ObjectNode link = reply.json().withArrayProperty("links").addObject();
          link.putObject("sql").put("from", clause.start()).put("to", clause.end());
          link.putObject("pig").put("from", part.start()).put("to", part.end());
        }
      }
    }
    draw(new Source("script", script.text()));
  }

  void translatePig() {
    List<Diagnostic> problems = session.check(List.of(source));
    problems.forEach(reply::report);
    if (problems.stream().allMatch(Diagnostic::isWarning)) {
      draw(source);
      try {
        reply
            .json()
            .put("text", session.translate(source, TranslationOptions.USUAL, reply::report));
      } catch (DurocException e) {
        // A script that SQL cannot say is not wrong.
        reply.report(Diagnostic.warning(e.diagnostic().summary()).at(e.diagnostic().span()));
      }
    }
  }

  private void draw(Source script) {
    try {
      for (Dataflow.Node node : session.dataflowOf(script).nodes()) {
        ObjectNode step =
            reply
                .json()
                .withArrayProperty("steps")
                .addObject()
                .put("name", node.name())
                .put("schema", node.schema());
        node.inputs().forEach(step.putArray("inputs")::add);
      }
    } catch (DurocException e) {
      // It has no DUMP yet, or does more than compute a result, and so has no picture.
      reply.json().putArray("steps");
    }
  }

  void run() throws IOException {
    Script script = session.start(source, problem -> reply.report(problem.diagnostic()));
    for (int shown = 0; shown < MOST_RESULTS; shown++) {
      Optional<Result> next = script.next();
      if (next.isEmpty()) {
        return;
      }
      try (Result result = next.get()) {
        reply.add(result);
      }
    }
    reply.report(Diagnostic.warning("the script was stopped after " + MOST_RESULTS + " results"));
  }

  void illustrate(int step) {
    Dataflow flow = session.dataflowOf(source);
    if (step >= 0 && step < flow.nodes().size()) {
      flow.illustrate(step).forEach(reply::add);
    }
  }

  void check(Exercise exercise, Duration limit) {
    Marker marker = session.markerFor(new Source("solution", exercise.solution()));
    Verdict verdict = marker.mark("Your answer", () -> source, limit, 1);
    reply
        .json()
        .put("same", verdict.kind() == Verdict.Kind.SAME)
        .put("headline", verdict.headline())
        .putArray("tables");
    verdict.grids().forEach(grid -> reply.add(grid.name(), grid.columns(), grid.rows()));
    Diagnostic failure = verdict.finding() == null ? verdict.error() : verdict.finding().failure();
    if (failure != null) {
      reply.report(failure);
    } else if (verdict.kind() == Verdict.Kind.DIFFERENT) {
      reply.json().put("cause", verdict.remark());
    }
  }
}
