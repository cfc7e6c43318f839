package dev.duroc.session;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.storage.Entry;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One {@code fs} command: Hadoop's file shell, whose paths may be globs. */
final class FsCommand {
  /** Each command's usage, which also says what flags it takes. */
  private static final Map<String, String> USAGE =
      ImmutableMap.<String, String>builder()
          .put("-cat", "PATH...")
          .put("-copyFromLocal", "[-f] LOCAL... TARGET")
          .put("-copyToLocal", "[-f] PATH... LOCAL")
          .put("-cp", "[-f] PATH... TARGET")
          .put("-get", "[-f] PATH... LOCAL")
          .put("-getmerge", "PATH... LOCAL")
          .put("-ls", "[-R] [PATH...]")
          .put("-lsr", "[PATH...]")
          .put("-mkdir", "[-p] PATH...")
          .put("-mv", "PATH... TARGET")
          .put("-put", "[-f] LOCAL... TARGET")
          .put("-rm", "[-f] [-r] [-R] [-skipTrash] PATH...")
          .put("-rmdir", "PATH...")
          .put("-rmr", "[-f] [-skipTrash] PATH...")
          .put("-test", "[-d] [-e] [-f] [-s] [-z] PATH")
          .put("-touchz", "PATH...")
          .buildOrThrow();

  private final Workspace workspace;
  private final Storage storage;
  private final FileActions actions;
  private final String name;
  private final List<String> flags;
  private final List<String> paths;

  FsCommand(List<String> words, Workspace workspace, FileActions actions) {
    this.workspace = workspace;
    this.storage = workspace.storage();
    this.actions = actions;
    name = words.get(0);
    flags = words.stream().skip(1).takeWhile(word -> word.startsWith("-")).toList();
    paths = words.subList(1 + flags.size(), words.size());
  }

  Optional<Result> run() {
    checkUsage();
    FilePath here = workspace.directory();
    FilePath local = workspace.localDirectory();
    switch (name) {
      case "-cat" -> {
        return Optional.of(new Text("line", actions.concatenate(matches(here, paths))));
      }
      case "-ls", "-lsr" -> {
        return Optional.of(list());
      }
      case "-cp" -> transfer(here, here, this::copy);
      case "-put", "-copyFromLocal" -> transfer(local, here, this::copy);
      case "-get", "-copyToLocal" -> transfer(here, local, this::copy);
      case "-mv" -> transfer(here, here, actions::move);
      case "-getmerge" -> actions.merge(sources(here), target(local));
      case "-mkdir" -> paths.forEach(path -> storage.makeDirectories(storage.resolve(here, path)));
      case "-rm", "-rmr" -> remove();
      case "-rmdir" -> matches(here, paths).forEach(this::removeEmptyDirectory);
      case "-test" -> test(paths.get(0));
      case "-touchz" -> paths.forEach(path -> touch(storage.resolve(here, path)));
      default -> throw new IllegalStateException("no action for " + name);
    }
    return Optional.empty();
  }

  private void checkUsage() {
    String usage = USAGE.get(name);
    if (usage == null) {
      String known = "Duroc has " + String.join(" ", USAGE.keySet());
      throw Diagnostic.unsupported("`fs " + name + "`").fix(known).toException();
    }
    long required = Splitter.on(' ').splitToStream(usage).filter(w -> !w.startsWith("[")).count();
    if (paths.size() < required || !flags.stream().allMatch(f -> usage.contains("[" + f + "]"))) {
      throw FileErrors.usage("fs " + name + " " + usage);
    }
  }

  private Text list() {
    boolean recursive = name.equals("-lsr") || flags.contains("-R");
    List<Entry> entries = matches(workspace.directory(), paths.isEmpty() ? List.of(".") : paths);
    return Text.of("entry", entries.stream().flatMap(e -> actions.list(e, recursive)).toList());
  }

  private void transfer(FilePath from, FilePath to, BiConsumer<Entry, FilePath> action) {
    List<Entry> sources = sources(from);
    FilePath target = target(to);
    if (sources.size() > 1 && storage.find(target).filter(Entry::isDirectory).isEmpty()) {
      throw FileErrors.notDirectory(paths.get(paths.size() - 1));
    }
    sources.forEach(source -> action.accept(source, target));
  }

  private void copy(Entry source, FilePath target) {
    actions.copy(source, target, flags.contains("-f"));
  }

  private void remove() {
    boolean recursive = name.equals("-rmr") || flags.contains("-r") || flags.contains("-R");
    FilePath here = workspace.directory();
    List<Entry> doomed =
        flags.contains("-f")
            ? paths.stream().flatMap(path -> storage.matches(here, path).stream()).toList()
            : matches(here, paths);
    for (Entry entry : doomed) {
      if (entry.isDirectory() && !recursive) {
        throw FileErrors.isDirectory(entry);
      }
    }
    doomed.forEach(entry -> actions.delete(entry, !flags.contains("-skipTrash")));
  }

  private void removeEmptyDirectory(Entry entry) {
    if (!entry.isDirectory() || !storage.isEmpty(entry.path())) {
      throw FileErrors.notEmpty(entry.path());
    }
    actions.delete(entry);
  }

  private void test(String path) {
    Entry entry = matches(workspace.directory(), List.of(path)).get(0);
    BiConsumer<Boolean, String> require =
        (holds, property) -> {
          if (!holds) {
            throw FileErrors.testFailed(path, property);
          }
        };
    require.accept(!flags.contains("-d") || entry.isDirectory(), "a folder");
    require.accept(!flags.contains("-f") || !entry.isDirectory(), "a file");
    require.accept(!flags.contains("-s") || entry.size() > 0, "a file with content");
    require.accept(!flags.contains("-z") || entry.size() == 0, "empty");
  }

  private void touch(FilePath file) {
    if (storage.find(file).filter(entry -> entry.size() > 0).isPresent()) {
      throw FileErrors.notEmpty(file);
    }
    actions.merge(List.of(), file);
  }

  private List<Entry> sources(FilePath base) {
    return matches(base, paths.subList(0, paths.size() - 1));
  }

  private FilePath target(FilePath base) {
    return storage.resolve(base, paths.get(paths.size() - 1));
  }

  private List<Entry> matches(FilePath base, List<String> patterns) {
    List<Entry> entries = new ArrayList<>();
    for (String pattern : patterns) {
      if (!entries.addAll(storage.matches(base, pattern))) {
        throw storage.missing(base, pattern);
      }
    }
    return entries;
  }
}
