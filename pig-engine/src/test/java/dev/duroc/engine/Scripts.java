package dev.duroc.engine;

import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.PlanFactories;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.PigLatinCompiler;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.runtime.Workers;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.SqlClock;
import dev.duroc.value.SqlTimeZone;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.rel.RelNode;
import org.joda.time.DateTimeZone;

/** Runs the DUMPs of a Pig Latin script together on an engine, over the files of a directory. */
final class Scripts implements InputFiles {
  private final Path directory;
  private final Storage storage =
      new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted());

  final List<Diagnostic> warnings = new ArrayList<>();
  final AtomicInteger filesOpened = new AtomicInteger();
  final AtomicLong bytesRead = new AtomicLong();
  boolean cachesColumns;

  Scripts(Path directory) {
    this.directory = directory;
  }

  List<RelNode> plans(String script) {
    PigLatinCompiler pig =
        new PigLatinCompiler(PlanFactories.newCluster(), directory::toUri, warnings::add);
    ScriptReader reader =
        new ScriptReader(new Source("a.pig", script), new ScriptParameters((command, span) -> ""));
    List<RelNode> plans = new ArrayList<>();
    while (reader.hasNext()) {
      if (pig.interpret(reader.next()) instanceof StatementAction.Dump dump) {
        plans.add(dump.relation().plan());
      }
    }
    return plans;
  }

  QueryExecution start(Engine engine, String script) {
    return engine.start(
        plans(script),
        new ExecutionOptions(
            this,
            null,
            DateTimeZone.UTC,
            SqlClock.now(SqlTimeZone.UTC),
            warnings::add,
            null,
            Workers.THREADS,
            cachesColumns));
  }

  static List<String> lines(QueryExecution execution, int plan) {
    List<String> lines = new ArrayList<>();
    execution
        .rows(plan)
        .forEachRemaining(
            row -> lines.add(Arrays.stream(row).map(PigValueFormatter::of).collect(joining(","))));
    return lines;
  }

  @Override
  public List<InputFile> list(FileLocation location) {
    return storage.list(location);
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    filesOpened.incrementAndGet();
    return new FilterInputStream(storage.open(file, offset)) {
      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        int count = in.read(target, from, length);
        bytesRead.addAndGet(Math.max(0, count));
        return count;
      }
    };
  }
}
