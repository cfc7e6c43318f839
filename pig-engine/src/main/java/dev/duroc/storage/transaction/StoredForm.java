package dev.duroc.storage.transaction;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.StagingNames;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The version of a data directory's stored form, which is in {@code .duroc-format}. A directory
 * that lacks the file has version 1, and is migrated by writing it.
 *
 * @param id tells the files of this directory's transactions from those of another's
 * @param unqualifiedViews the views from version 1, in whose queries every qualifier means the
 *     directory itself
 */
public record StoredForm(String id, ImmutableSet<String> unqualifiedViews) {
  private static final int VERSION = 2;
  private static final String FILE = ".duroc-format";
  private static final Pattern HEADING = Pattern.compile("duroc stored form (\\d{1,9})");
  private static final String ID = "id ";
  private static final String VIEW = "unqualified view ";

  /** Reads a directory's form, unless that is version 1. Fails if it is newer than this program. */
  public static Optional<StoredForm> of(Storage storage, FilePath root) {
    return MetadataFiles.read(storage, path(root)).map(text -> parse(text, root));
  }

  /** Whether version 1 has written in a directory that has no later version. */
  public static boolean wasWrittenIn(Storage storage, FilePath root) {
    return WriteLock.wasTakenIn(storage, root);
  }

  /**
   * Returns a directory's form, after migrating it if it has version 1. That takes one rename,
   * which needs no lock: the first of several writers wins.
   *
   * @param qualifiedViews the views that have a qualifier in their queries
   */
  public static StoredForm migrate(
      Storage storage, FilePath root, Supplier<Set<String>> qualifiedViews) {
    return of(storage, root)
        .orElseGet(
            () -> {
              StoredForm form =
                  new StoredForm(
                      TransactionNames.random(),
                      wasWrittenIn(storage, root)
                          ? ImmutableSet.copyOf(qualifiedViews.get())
                          : ImmutableSet.of());
              try {
                MetadataFiles.publish(
                    storage,
                    path(root),
                    form.text(),
                    StagingNames.newIn(root),
                    /* replace= */ false);
                return form;
              } catch (DurocException e) {
                return of(storage, root).orElseThrow(() -> e);
              }
            });
  }

  public boolean ignoresQualifiersIn(String view) {
    return unqualifiedViews.stream().anyMatch(view::equalsIgnoreCase);
  }

  /** Records that a view has been dropped or replaced or, if it has a new name, renamed. */
  public void forget(String view, @Nullable String newName, FilePath root, FileTransaction files) {
    if (ignoresQualifiersIn(view)) {
      ImmutableSet<String> rest =
          Stream.concat(
                  unqualifiedViews.stream().filter(other -> !other.equalsIgnoreCase(view)),
                  Stream.ofNullable(newName))
              .collect(ImmutableSet.toImmutableSet());
      files.write(path(root), new StoredForm(id, rest).text().getBytes(UTF_8));
    }
  }

  private static FilePath path(FilePath root) {
    return root.child(FILE);
  }

  private String text() {
    return unqualifiedViews.stream()
        .map(view -> VIEW + URLEncoder.encode(view, UTF_8) + "\n")
        .collect(joining("", "duroc stored form " + VERSION + "\n" + ID + id + "\n", ""));
  }

  private static StoredForm parse(String text, FilePath root) {
    List<String> lines = text.lines().toList();
    Matcher heading = HEADING.matcher(Iterables.getFirst(lines, ""));
    if (heading.matches() && Integer.parseInt(heading.group(1)) > VERSION) {
      throw Diagnostic.error(
              ErrorCode.UNSUPPORTED,
              "`" + root + "` has version " + heading.group(1) + " of the stored form")
          .because("this Duroc reads versions up to " + VERSION)
          .fix("use a later Duroc")
          .toException();
    } else if (!heading.matches()
        || lines.size() < 2
        || !lines.get(1).matches(ID + "\\p{XDigit}+")) {
      throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + path(root) + "` is damaged")
          .because("it should give the version of the stored form")
          .fix("restore it from a copy")
          .toException();
    }
    return new StoredForm(
        lines.get(1).substring(ID.length()),
        lines.stream()
            .filter(line -> line.startsWith(VIEW))
            .map(line -> URLDecoder.decode(line.substring(VIEW.length()), UTF_8))
            .collect(ImmutableSet.toImmutableSet()));
  }
}
