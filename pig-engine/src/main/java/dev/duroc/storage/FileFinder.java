package dev.duroc.storage;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.storage.fs.CompressionCodec;
import dev.duroc.storage.fs.FileEntry;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.Glob;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.StorageErrors;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns paths as users write them into the files that they mean. */
final class FileFinder {
  private final Storage storage;
  private final AccessControl accessControl;
  private final FilePath base;

  FileFinder(Storage storage, AccessControl accessControl, FilePath base) {
    this.storage = storage;
    this.accessControl = accessControl;
    this.base = base;
  }

  /** What {@link dev.duroc.storage.fs.InputFiles#list} promises. */
  List<InputFile> inputs(String list, Span span) {
    List<InputFile> files = new ArrayList<>();
    for (String member : members(list)) {
      List<FileEntry> matches = matches(member, /* wildcardsMatchHidden= */ false);
      if (matches.isEmpty()) {
        throw missing(member);
      }
      for (FileEntry match : matches) {
        addFiles(withBlocks(match), new HashSet<>(), span, files);
      }
    }
    return files;
  }

  /** The folders that a list names, and those that hold the files that it names. */
  List<FilePath> folders(String list) {
    return members(list).stream()
        .flatMap(member -> matches(member, /* wildcardsMatchHidden= */ false).stream())
        .map(entry -> entry.isDirectory() ? entry.path() : entry.path().parent())
        .distinct()
        .toList();
  }

  /** A file may really be called {@code sales, 2024.csv}. */
  private List<String> members(String list) {
    return list.contains(",") && exactly(list).isPresent() ? List.of(list) : Glob.members(list);
  }

  /** The entry of exactly that name if there is one, or else those that it matches as a glob. */
  List<FileEntry> matches(String pattern, boolean wildcardsMatchHidden) {
    Optional<FileEntry> exact = exactly(pattern);
    if (exact.isPresent() || !Glob.isPattern(pattern)) {
      return exact.stream().toList();
    }
    Map<String, FileEntry> matches = new TreeMap<>();
    for (String alternative : Glob.alternatives(pattern)) {
      FilePath.Route route = base.route(alternative);
      accessControl.admitSteps(route.steps());
      follow(route.start(), route.steps(), wildcardsMatchHidden)
          .forEach(entry -> matches.put(entry.path().toString(), entry));
    }
    return List.copyOf(matches.values());
  }

  private Optional<FileEntry> exactly(String written) {
    FilePath path = storage.resolve(base, written);
    return path.isPossible() ? storage.find(path) : Optional.empty();
  }

  /**
   * What a wildcard matches at the last step is taken from the listing, and not looked up again.
   */
  private Stream<FileEntry> follow(
      FilePath path, List<String> steps, boolean wildcardsMatchHidden) {
    if (steps.isEmpty()) {
      return storage.find(path).stream();
    }
    String step = steps.get(0);
    List<String> rest = steps.subList(1, steps.size());
    if (!Glob.hasWildcard(step)) {
      return follow(path.resolve(step), rest, wildcardsMatchHidden);
    }
    Predicate<String> matcher = Glob.matcher(step);
    Stream<FileEntry> matches =
        storage.find(path).filter(FileEntry::isDirectory).stream()
            .flatMap(it -> (wildcardsMatchHidden ? storage.children(path) : visible(it)).stream())
            .filter(entry -> matcher.test(entry.path().name()))
            .map(this::admitted);
    return rest.isEmpty()
        ? matches
        : matches
            .filter(FileEntry::isDirectory)
            .flatMap(entry -> follow(entry.path(), rest, wildcardsMatchHidden));
  }

  private FileEntry admitted(FileEntry entry) {
    storage.admit(entry.path(), AccessControl.Access.READ);
    return entry;
  }

  /** Keeps what the gate would refuse, so that a scan fails on it and never just lacks its rows. */
  private List<FileEntry> visible(FileEntry directory) {
    return storage.located(directory).stream().filter(entry -> !entry.isHidden()).toList();
  }

  /** A file that came from a listing has them already. */
  private FileEntry withBlocks(FileEntry entry) {
    return entry.isDirectory() || entry.size() == 0 || !entry.blocks().isEmpty()
        ? entry
        : storage.located(entry).stream().findFirst().orElse(entry);
  }

  private void addFiles(
      FileEntry entry, Set<FilePath> enclosing, Span span, List<InputFile> files) {
    FilePath path = entry.path();
    if (!entry.isDirectory()) {
      storage.admit(path, AccessControl.Access.READ);
      boolean splittable =
          CompressionCodec.of(path) == CompressionCodec.NONE && entry.kind() == FileEntry.Kind.FILE;
      files.add(
          new InputFile(
              path.toUri(),
              path.seenFrom(base),
              entry.size(),
              splittable,
              span,
              entry.blocks(),
              entry.kind() == FileEntry.Kind.FILE ? entry.version() : null));
      return;
    }
    FilePath real = storage.realPath(path);
    if (!enclosing.add(real)) {
      throw StorageErrors.linkLoop(path.seenFrom(base));
    }
    for (FileEntry child : visible(entry)) {
      addFiles(child, enclosing, span, files);
    }
    enclosing.remove(real);
  }

  /** The error for a path that names nothing. It offers the nearest name at the step that fails. */
  DurocException missing(String written) {
    FilePath.Route route = base.route(written);
    FilePath directory = route.start();
    for (int i = 0; i < route.steps().size() && !Glob.isPattern(written); i++) {
      String step = route.steps().get(i);
      FilePath next = directory.resolve(step);
      if (storage.mayRead(next) && storage.find(next).isEmpty()) {
        return StorageErrors.missing(written, directory, nearMiss(directory, step, written));
      }
      directory = next;
    }
    return StorageErrors.missing(written, route.start(), Optional.empty());
  }

  private Optional<String> nearMiss(FilePath directory, String step, String written) {
    if (!storage.mayRead(directory)
        || storage.find(directory).filter(FileEntry::isDirectory).isEmpty()) {
      return Optional.empty();
    }
    List<String> names = storage.children(directory).stream().map(e -> e.path().name()).toList();
    return SpellingSuggester.closest(step, names)
        .or(() -> names.stream().filter(name -> name.startsWith(step + ".")).findFirst())
        .map(
            name ->
                written.replaceFirst(
                    "(?<![^/])" + Pattern.quote(step) + "(?![^/])",
                    Matcher.quoteReplacement(name)));
  }
}
