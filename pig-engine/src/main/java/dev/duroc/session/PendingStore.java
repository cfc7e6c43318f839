package dev.duroc.session;

import com.google.common.graph.Traverser;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.algebra.TextLayout;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.Action;
import dev.duroc.latin.Alias;
import dev.duroc.latin.bind.PigStorageOptions;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import dev.duroc.udf.UserCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/**
 * A STORE that is waiting for its turn.
 *
 * @param output where it goes, as the user wrote it
 * @param inputs everything that its plan reads
 */
record PendingStore(
    Alias relation,
    int partCount,
    PigStorageOptions options,
    @Nullable Plugin storer,
    Location output,
    FilePath target,
    List<Location> inputs) {

  private static final int MOST_PARTS = 100_000;

  static PendingStore of(Action.Store store, Storage storage, Settings settings) {
    Location output = store.location();
    FilePath target = storage.resolve(FilePath.of(output.base()), output.path());
    List<Location> inputs = new ArrayList<>();
    for (RelNode node :
        Traverser.forGraph(PendingStore::inputsOf).breadthFirst(store.relation().plan())) {
      if (node instanceof FileScan scan) {
        inputs.add(scan.location());
      }
    }
    int partCount = store.relation().partCount(settings.defaultParallel());
    if (partCount > MOST_PARTS) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "a STORE cannot have " + partCount + " part files")
          .because("the limit is " + MOST_PARTS)
          .fix("ask for fewer with PARALLEL or `default_parallel`")
          .toException();
    }
    return new PendingStore(
        store.relation(), partCount, store.options(), store.storer(), output, target, inputs);
  }

  /** Whether this must wait for an earlier STORE, because it loads what that one writes. */
  boolean reads(PendingStore earlier) {
    return inputs.stream().anyMatch(earlier::feeds);
  }

  /** False where a storer writes to a database, say, so that its target means nothing. */
  boolean writesFolder() {
    return storer == null || UserCode.writesFolder(storer);
  }

  RelNode plan() {
    return relation.planInParts(partCount);
  }

  TextLayout layout() {
    return new TextLayout(options.delimiter(), !relation.hasSchema(), partCount > 1);
  }

  /** Scripts name the part files, so they have the names that Pig would give them. */
  String partName(int part) {
    return String.format(Locale.ROOT, "part-%s-%05d", relation.endsInReducer() ? "r" : "m", part);
  }

  /** A LOAD of a whole folder does not see what a later line stores in that folder. */
  private boolean feeds(Location input) {
    Span load = input.span();
    boolean loadCameFirst =
        load.source().equals(output.span().source()) && load.start() < output.span().start();
    return loadCameFirst
        ? FilePath.of(input.base()).resolve(input.path()).startsWith(target)
        : Storage.affects(target, input);
  }

  private static List<RelNode> inputsOf(RelNode node) {
    List<RelNode> inputs = new ArrayList<>(node.getInputs());
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            inputs.add(subQuery.rel);
            return super.visitSubQuery(subQuery);
          }
        });
    return inputs;
  }
}
