package dev.duroc.engine;

import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.Algebra;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.Action;
import dev.duroc.latin.PigLatin;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.runtime.Workers;
import dev.duroc.storage.Gate;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
import dev.duroc.storage.Storage;
import dev.duroc.storage.Stores;
import dev.duroc.value.ValueText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.rel.RelNode;
import org.joda.time.DateTimeZone;

/** Runs the DUMPs of a Pig Latin script together on an engine, over the files of a directory. */
final class Scripts implements Inputs {
  private final Path directory;
  private final Storage storage = new Storage(new Stores(Map.of(), Map.of()), Gate.trusted());

  final List<Diagnostic> warnings = new ArrayList<>();
  final AtomicInteger filesOpened = new AtomicInteger();

  Scripts(Path directory) {
    this.directory = directory;
  }

  List<RelNode> plans(String script) {
    PigLatin pig = new PigLatin(Algebra.newCluster(), directory::toUri, warnings::add);
    ScriptReader reader =
        new ScriptReader(new Source("a.pig", script), new Parameters((command, span) -> ""));
    List<RelNode> plans = new ArrayList<>();
    while (reader.hasNext()) {
      if (pig.interpret(reader.next()) instanceof Action.Dump dump) {
        plans.add(dump.relation().plan());
      }
    }
    return plans;
  }

  Run start(Engine engine, String script) {
    return engine.start(
        plans(script),
        new RunOptions(
            this, null, DateTimeZone.UTC, List.of(), warnings::add, null, Workers.THREADS));
  }

  static List<String> lines(Run run, int plan) {
    List<String> lines = new ArrayList<>();
    run.rows(plan)
        .forEachRemaining(
            row -> lines.add(Arrays.stream(row).map(ValueText::of).collect(joining(","))));
    return lines;
  }

  @Override
  public List<InputFile> list(Location location) {
    return storage.list(location);
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    filesOpened.incrementAndGet();
    return storage.open(file, offset);
  }
}
