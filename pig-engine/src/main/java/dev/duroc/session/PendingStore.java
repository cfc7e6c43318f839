package dev.duroc.session;

import com.google.common.graph.Traverser;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.Action;
import dev.duroc.latin.Alias;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/**
 * A STORE that is waiting for its turn.
 *
 * @param output where it goes, as the user wrote it
 * @param inputs everything that its plan reads
 */
record PendingStore(
    Alias relation, byte delimiter, Location output, FilePath target, List<Location> inputs) {

  static PendingStore of(Action.Store store, Storage storage) {
    Location output = store.location();
    FilePath target = storage.resolve(FilePath.of(output.base()), output.path());
    List<Location> inputs = new ArrayList<>();
    for (RelNode node :
        Traverser.forGraph(PendingStore::inputsOf).breadthFirst(store.relation().plan())) {
      if (node instanceof FileScan scan) {
        inputs.add(scan.location());
      }
    }
    return new PendingStore(store.relation(), store.delimiter(), output, target, inputs);
  }

  /** Whether this must wait for an earlier STORE, because it loads what that one writes. */
  boolean reads(PendingStore earlier) {
    return inputs.stream().anyMatch(earlier::feeds);
  }

  /** Scripts name the part file, so it has the name that Pig would give it. */
  String partName() {
    return relation.endsInReducer() ? "part-r-00000" : "part-m-00000";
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
