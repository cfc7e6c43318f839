package dev.duroc.storage;

import com.google.common.collect.Sets;
import dev.duroc.catalog.FileNames;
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

/** Resolves the paths and globs that users write to files. */
final class FileFinder {
  private final Storage storage;
  private final AccessControl accessControl;
  private final FilePath base;

  /** See {@link dev.duroc.algebra.FileLocation#ofTable}. */
  private final boolean ofTable;

  FileFinder(Storage storage, AccessControl accessControl, FilePath base, boolean ofTable) {
    this.ofTable = ofTable;
    this.storage = storage;
    this.accessControl = accessControl;
    this.base = base;
  }

  /** Implements {@link dev.duroc.storage.fs.InputFiles#list}. */
  List<InputFile> inputs(String list, Span span) {
    List<InputFile> files = new ArrayList<>();
    for (String member : members(list)) {
      List<FileEntry> matches = matches(member, /* wildcardsMatchHidden= */ false);
      if (matches.isEmpty()) {
        throw missing(member);
      }
      for (FileEntry match : matches) {
        if (!(member.endsWith("*") && isStray(match))) {
          addFiles(withBlocks(match), new HashSet<>(), span, files);
        }
      }
    }
    // Under `**` a file can be found both by itself and in its folder.
    return ofTable && list.contains("**") ? files.stream().distinct().toList() : files;
  }

  /**
   * Returns the folders that a list of paths names, and the parent folders of the files that it
   * names.
   */
  List<FilePath> folders(String list) {
    return members(list).stream()
        .flatMap(member -> matches(member, /* wildcardsMatchHidden= */ false).stream())
        .map(entry -> entry.isDirectory() ? entry.path() : entry.path().parent())
        .distinct()
        .toList();
  }

  /**
   * Splits a list of paths at commas, unless it is the name of an existing file, such as {@code
   * sales, 2024.csv}.
   */
  private List<String> members(String list) {
    return list.contains(",") && findLiteral(list).isPresent() ? List.of(list) : Glob.members(list);
  }

  /**
   * Returns the entry with exactly this name if there is one, or else the entries that match it as
   * a glob.
   */
  List<FileEntry> matches(String pattern, boolean wildcardsMatchHidden) {
    Optional<FileEntry> exact = findLiteral(pattern);
    if (exact.isPresent() || !Glob.isPattern(pattern)) {
      return exact.stream().toList();
    }
    Map<String, FileEntry> matches = new TreeMap<>();
    for (String alternative : Glob.alternatives(pattern)) {
      FilePath.ParsedPath parsed = base.parse(alternative);
      accessControl.checkPathComponents(parsed.components());
      expandGlob(parsed.start(), parsed.components(), wildcardsMatchHidden)
          .forEach(entry -> matches.put(entry.path().toString(), entry));
    }
    return List.copyOf(matches.values());
  }

  private Optional<FileEntry> findLiteral(String written) {
    FilePath path = storage.resolve(base, written);
    return path.isValid() ? storage.find(path) : Optional.empty();
  }

  /**
   * Expands a glob one path component at a time. Matches of a wildcard in the last component are
   * taken from the listing, and not looked up again.
   */
  private Stream<FileEntry> expandGlob(
      FilePath path, List<String> components, boolean wildcardsMatchHidden) {
    if (components.isEmpty()) {
      return storage.find(path).stream();
    }
    String component = components.get(0);
    List<String> rest = components.subList(1, components.size());
    if (!Glob.hasWildcard(component)) {
      return expandGlob(path.resolve(component), rest, wildcardsMatchHidden);
    } else if (ofTable && component.equals("**") && !rest.isEmpty()) {
      return storage.find(path).filter(FileEntry::isDirectory).stream()
          .flatMap(top -> foldersUnder(top, Set.of()))
          .flatMap(folder -> expandGlob(folder, rest, wildcardsMatchHidden));
    }
    Predicate<String> matcher = Glob.matcher(component);
    Stream<FileEntry> matches =
        storage.find(path).filter(FileEntry::isDirectory).stream()
            .flatMap(it -> (wildcardsMatchHidden ? storage.children(path) : visible(it)).stream())
            .filter(entry -> matcher.test(entry.path().name()))
            .map(this::checkReadable);
    return rest.isEmpty()
        ? matches
        : matches
            .filter(FileEntry::isDirectory)
            .flatMap(entry -> expandGlob(entry.path(), rest, wildcardsMatchHidden));
  }

  /** A folder and all the folders below it. */
  private Stream<FilePath> foldersUnder(FileEntry folder, Set<FilePath> enclosing) {
    FilePath real = storage.realPath(folder.path());
    if (enclosing.contains(real)) {
      throw StorageErrors.linkLoop(folder.path().relativeTo(base));
    }
    return Stream.concat(
        Stream.of(folder.path()),
        visible(folder).stream()
            .filter(FileEntry::isDirectory)
            .flatMap(inner -> foldersUnder(inner, Sets.union(enclosing, Set.of(real)))));
  }

  private boolean isStray(FileEntry entry) {
    return ofTable && !entry.isDirectory() && FileNames.isStray(entry.path().name());
  }

  private FileEntry checkReadable(FileEntry entry) {
    storage.checkAccess(entry.path(), AccessControl.Access.READ);
    return entry;
  }

  /**
   * Lists a directory's non-hidden entries. Those that access control would deny are included, so
   * that a scan fails on them rather than silently missing their rows.
   */
  private List<FileEntry> visible(FileEntry directory) {
    return storage.listLocated(directory).stream().filter(entry -> !entry.isHidden()).toList();
  }

  /** Adds a file's block locations, unless it came from a listing and has them already. */
  private FileEntry withBlocks(FileEntry entry) {
    return entry.isDirectory() || entry.size() == 0 || !entry.blocks().isEmpty()
        ? entry
        : storage.listLocated(entry).stream().findFirst().orElse(entry);
  }

  private void addFiles(
      FileEntry entry, Set<FilePath> enclosing, Span span, List<InputFile> files) {
    FilePath path = entry.path();
    if (!entry.isDirectory()) {
      storage.checkAccess(path, AccessControl.Access.READ);
      boolean splittable =
          CompressionCodec.of(path) == CompressionCodec.NONE && entry.kind() == FileEntry.Kind.FILE;
      files.add(
          new InputFile(
              path.toUri(),
              path.relativeTo(base),
              entry.size(),
              splittable,
              span,
              entry.blocks(),
              entry.kind() == FileEntry.Kind.FILE ? entry.version() : null));
      return;
    }
    FilePath real = storage.realPath(path);
    if (!enclosing.add(real)) {
      throw StorageErrors.linkLoop(path.relativeTo(base));
    }
    for (FileEntry child : visible(entry)) {
      if (!isStray(child)) {
        addFiles(child, enclosing, span, files);
      }
    }
    enclosing.remove(real);
  }

  /**
   * Returns the error for a path that does not exist. It suggests the closest name for the first
   * missing component.
   */
  DurocException missing(String written) {
    FilePath.ParsedPath parsed = base.parse(written);
    FilePath directory = parsed.start();
    for (int i = 0; i < parsed.components().size() && !Glob.isPattern(written); i++) {
      String component = parsed.components().get(i);
      FilePath next = directory.resolve(component);
      if (storage.mayRead(next) && storage.find(next).isEmpty()) {
        return StorageErrors.missing(
            written, directory, suggestPath(directory, component, written));
      }
      directory = next;
    }
    return StorageErrors.missing(written, parsed.start(), Optional.empty());
  }

  private Optional<String> suggestPath(FilePath directory, String component, String written) {
    if (!storage.mayRead(directory)
        || storage.find(directory).filter(FileEntry::isDirectory).isEmpty()) {
      return Optional.empty();
    }
    List<String> names = storage.children(directory).stream().map(e -> e.path().name()).toList();
    return SpellingSuggester.closest(component, names)
        .or(() -> names.stream().filter(name -> name.startsWith(component + ".")).findFirst())
        .map(
            name ->
                written.replaceFirst(
                    "(?<![^/])" + Pattern.quote(component) + "(?![^/])",
                    Matcher.quoteReplacement(name)));
  }
}
