package dev.duroc.storage.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * The steps of a transaction that has committed, but whose files may not all be in place. It is the
 * file {@code .duroc-journal}, which exists from the commit until the last step is done.
 *
 * <p>No progress is recorded but checkpoints, because the files show it: a move is done if its
 * source is gone, or if its hidden target exists. So the steps can be resumed any number of times.
 */
public final class Journal {
  private static final String FILE = ".duroc-journal";

  private final Storage storage;
  private final FilePath root;
  private final List<Step> steps;

  Journal(Storage storage, FilePath root, List<Step> steps) {
    this.storage = storage;
    this.root = root;
    this.steps = steps;
  }

  /** Reads a data directory's journal, if it has one. */
  public static Optional<Journal> in(Storage storage, FilePath root) {
    return MetadataFiles.read(storage, path(root))
        .map(
            text ->
                new Journal(storage, root, text.lines().map(line -> parse(line, root)).toList()));
  }

  /** The state that was last committed, as an overlay on what the disk has. */
  public FileOverlay overlay() {
    FileOverlay overlay = FileOverlay.EMPTY;
    for (Step step : remaining()) {
      overlay = overlay.after(step);
    }
    return overlay;
  }

  /**
   * Finishes what a writer that was stopped left undone. The caller must hold the {@link
   * WriteLock}.
   */
  public void recover() {
    finish(
        Iterables.filter(
            remaining(), step -> !(step instanceof Step.Move move) || isGenuine(move)));
  }

  static FilePath path(FilePath root) {
    return root.child(FILE);
  }

  String text() {
    return steps.stream().map(this::format).collect(joining());
  }

  /** Carries out steps, and then deletes the journal and the files that the transaction removed. */
  void finish(Iterable<Step> remaining) {
    apply(remaining, /* durably= */ true);
    storage.changeUnchecked("delete", path(root), store -> store.delete(path(root)));
    // The removed files show which steps are done, so they must outlast the journal.
    sync(root);
    deleteRemoved();
  }

  void apply(Iterable<Step> remaining, boolean durably) {
    Set<FilePath> changed = new LinkedHashSet<>();
    for (Step step : remaining) {
      if (step instanceof Step.Move move) {
        move(move);
        changed =
            changed.stream()
                .map(folder -> FileOverlay.moved(folder, move))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (durably) {
          changed.add(move.target().parent());
        }
      } else if (step instanceof Step.Checkpoint checkpoint) {
        changed.forEach(this::sync);
        changed.clear();
        storage.changeUnchecked(
            "delete", checkpoint.marker(), store -> store.delete(checkpoint.marker()));
        if (durably) {
          sync(root);
        }
      }
    }
    changed.forEach(this::sync);
  }

  void deleteRemoved() {
    List<FilePath> removed = new ArrayList<>();
    for (Step.Move move : Iterables.filter(steps, Step.Move.class)) {
      removed.replaceAll(path -> FileOverlay.moved(path, move));
      if (TransactionNames.matches(move.target())) {
        removed.add(move.target());
      }
    }
    RetiredFiles.retire(storage, root, removed);
  }

  private void move(Step.Move move) {
    storage.changeUnchecked(
        "write",
        move.target(),
        store -> {
          if (store.find(move.target()).filter(old -> !old.isDirectory()).isPresent()) {
            store.replace(move.source(), move.target());
          } else {
            store.rename(move.source(), move.target());
          }
        });
  }

  private List<Step> remaining() {
    int start = 0;
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.Checkpoint checkpoint
          && !exists(checkpoint.marker(), FileOverlay.EMPTY)) {
        start = i + 1;
      }
    }
    List<Step> remaining = new ArrayList<>();
    FileOverlay done = FileOverlay.EMPTY;
    for (Step step : steps.subList(start, steps.size())) {
      if (step instanceof Step.Move move
          ? isPending(move, done)
          : !(step instanceof Step.Link link) || isLink(link)) {
        remaining.add(step);
        done = done.after(step);
      }
    }
    return remaining;
  }

  private boolean isPending(Step.Move move, FileOverlay done) {
    storage.checkAccess(
        move.source().parent().startsWith(root) ? root : move.source().parent(),
        AccessControl.Access.READ);
    return exists(move.source(), done)
        && !(TransactionNames.matches(move.target()) && exists(move.target(), done));
  }

  private boolean isLink(Step.Link link) {
    return link.link().startsWith(root) && storage.realPath(link.link()).equals(link.target());
  }

  /**
   * A journal comes with the data, so it may be anyone's. A real one moves a file outside the data
   * directory only in a folder where its transaction has a file. This is asked just before each
   * move.
   */
  private boolean isGenuine(Step.Move move) {
    FilePath folder = move.source().parent();
    return storage.attempt(
            "read", folder, store -> store.realPath(folder).startsWith(store.realPath(root)))
        || Streams.stream(Iterables.filter(steps, Step.Move.class))
            .flatMap(other -> Stream.of(other.source(), other.target()))
            .anyMatch(
                path ->
                    TransactionNames.matches(path)
                        && path.parent().equals(folder)
                        && exists(path, FileOverlay.EMPTY));
  }

  private boolean exists(FilePath path, FileOverlay overlay) {
    return overlay
        .storedAt(path)
        .flatMap(stored -> storage.attempt("read", stored, store -> store.find(stored)))
        .isPresent();
  }

  private void sync(FilePath folder) {
    storage.changeUnchecked("write", folder, store -> store.sync(folder));
  }

  /** Paths in the data directory are relative, so that it can be moved or copied after a crash. */
  private String format(Step step) {
    List<FilePath> paths =
        step instanceof Step.Move move
            ? List.of(move.source(), move.target())
            : step instanceof Step.Link link
                ? List.of(link.link(), link.target())
                : List.of(((Step.Checkpoint) step).marker());
    return paths.stream()
        .map(
            path ->
                URLEncoder.encode(
                    path.startsWith(root) ? "./" + path.relativeTo(root) : path.withScheme(),
                    UTF_8))
        .collect(
            joining(
                " ",
                step instanceof Step.Move
                    ? "move "
                    : step instanceof Step.Link ? "link " : "checkpoint ",
                "\n"));
  }

  private static Step parse(String line, FilePath root) {
    List<String> words = Splitter.on(' ').splitToList(line);
    if (line.matches("(move|link|checkpoint)( ([\\w.*+-]|%\\p{XDigit}{2})++)++")) {
      List<FilePath> paths =
          Lists.transform(Util.skip(words), word -> root.resolve(URLDecoder.decode(word, UTF_8)));
      if (paths.size() == 2 && words.get(0).equals("link")) {
        return new Step.Link(paths.get(0), paths.get(1));
      } else if (paths.size() == 2 && paths.get(0).parent().equals(paths.get(1).parent())) {
        return new Step.Move(paths.get(0), paths.get(1));
      } else if (paths.size() == 1
          && paths.get(0).parent().equals(root)
          && TransactionNames.matches(paths.get(0))) {
        return new Step.Checkpoint(paths.get(0));
      }
    }
    throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + path(root) + "` is damaged")
        .because("it should list the renames of a commit")
        .fix("restore the data directory from a copy")
        .toException();
  }
}
