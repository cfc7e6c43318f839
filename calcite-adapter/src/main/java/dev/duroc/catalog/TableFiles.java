package dev.duroc.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files of one table, and what their names imply about their format.
 *
 * @param path the single file, the directory that holds the files, or a glob
 * @param files the files, each with its full path as its name; of a partitioned folder, a sample
 */
record TableFiles(
    String name,
    String path,
    List<DataDirectory.Entry> files,
    @Nullable Partitioning partitioning) {
  /** The maximum directory depth of part files. It also stops a cycle of symbolic links. */
  static final int MAX_DEPTH = 16;

  /** The hidden folders of table formats that record which of their files are current. */
  private static final ImmutableMap<String, String> TABLE_LOGS =
      ImmutableMap.of("_delta_log", "Delta Lake", ".hoodie", "Hudi");

  /** Returns the table name for an entry, if it is a table. Its path starts with {@code parent}. */
  static Optional<String> tableName(
      DataDirectory directory, String parent, DataDirectory.Entry entry) {
    if (!entry.directory()) {
      return stem(entry);
    }
    try {
      String folder = parent + entry.name();
      List<String> inside =
          directory.names(folder).stream().filter(name -> !FileNames.isHidden(name)).toList();
      return inside.stream().anyMatch(name -> mayHoldRows(directory, folder, name))
              && inside.stream()
                  .allMatch(name -> mayHoldRows(directory, folder, name) || FileNames.isStray(name))
          ? Optional.of(entry.name())
          : Optional.empty();
    } catch (DurocException unreadable) {
      // A directory that the session may not list is not a table, and must not hide the other
      // tables.
      return Optional.empty();
    }
  }

  /**
   * Adds to an error the reason why an entry is not a table. Returns empty if the entry is a table,
   * or is empty.
   */
  static Optional<Diagnostic> explainNotATable(
      DataDirectory directory, String parent, DataDirectory.Entry entry, Diagnostic error) {
    String name = parent + entry.name();
    if (entry.directory()) {
      return visible(directory, name).stream()
          .filter(
              inner ->
                  !mayHoldRows(directory, name, inner.name()) && !FileNames.isStray(inner.name()))
          .findFirst()
          .map(
              stray ->
                  error
                      .because("that folder holds `" + stray.name() + "`, which is not a data file")
                      .fix("move it out, or name the files, as in `FROM '" + name + "/*.csv*'`"));
    }
    if (stem(entry).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        FileSignatures.refusedKind(directory, name)
            .map(
                kind -> error.because("`" + name + "` is " + kind).fix(CatalogErrors.SAVE_AS_TABLE))
            .orElseGet(
                () ->
                    error
                        .because(
                            "`"
                                + name
                                + "` does not end in .csv, .tsv, .txt, .tbl, .json, .jsonl, .parquet, .orc or .avro")
                        .fix("save it as CSV or, if it is text, write `FROM '" + name + "'`")));
  }

  /** The entries of a folder that are tables of that name. */
  static List<DataDirectory.Entry> candidates(
      DataDirectory directory, String parent, List<DataDirectory.Entry> entries, String name) {
    return entries.stream()
        .filter(e -> stem(e).orElse(e.name()).equalsIgnoreCase(name))
        .filter(e -> tableName(directory, parent, e).isPresent())
        .toList();
  }

  /** Finds the one entry of a folder that is the table of that name. */
  static Optional<DataDirectory.Entry> named(
      DataDirectory directory,
      String parent,
      List<DataDirectory.Entry> entries,
      String name,
      @Nullable TableDefinition definition) {
    List<DataDirectory.Entry> found = candidates(directory, parent, entries, name);
    // A declaration says which kind of file it describes.
    List<DataDirectory.Entry> declared =
        found.stream()
            .filter(
                entry ->
                    definition != null
                        && !FileNames.extension(entry.name()).equals("json")
                        && BinaryFormat.named(FileNames.extension(entry.name()))
                            .equals(Optional.ofNullable(definition.storage().format())))
            .toList();
    if (found.size() > 1 && declared.size() != 1) {
      throw CatalogErrors.severalFiles(name, Lists.transform(found, DataDirectory.Entry::name));
    }
    return (declared.size() == 1 ? declared : found).stream().findFirst();
  }

  static Optional<TableFiles> at(
      DataDirectory directory, String location, List<String> partitionKeys) {
    String path = CharMatcher.is('/').trimTrailingFrom(location);
    String parent = path.substring(0, path.lastIndexOf('/') + 1);
    return visible(directory, parent).stream()
        .filter(entry -> path.equals(parent + entry.name()))
        .findFirst()
        .map(entry -> of(directory, parent, entry, partitionKeys))
        .or(
            () ->
                CharMatcher.anyOf("*?[{").matchesAnyOf(path)
                    ? Optional.of(matching(directory, path))
                    : Optional.empty());
  }

  /** Returns the files that match a path or a glob. */
  static TableFiles matching(DataDirectory directory, String path) {
    String name = FilenameUtils.getName(path).replaceAll("(?<=.)\\..*", "");
    return partitioned(
            directory,
            name,
            CharMatcher.is('/').trimTrailingFrom(path),
            List.of(),
            Partitioning.SAMPLED_PARTITIONS)
        .orElseGet(
            () -> {
              List<DataDirectory.Entry> files = directory.files(path);
              return new TableFiles(
                  name, path, files, Partitioning.ofGlob(path, files).orElse(null));
            });
  }

  static TableFiles of(
      DataDirectory directory,
      String parent,
      DataDirectory.Entry entry,
      List<String> partitionKeys) {
    String name = stem(entry).orElse(entry.name());
    String path = parent + entry.name();
    return (entry.directory()
            ? partitioned(directory, name, path, partitionKeys, Partitioning.SAMPLED_PARTITIONS)
            : Optional.<TableFiles>empty())
        .orElseGet(
            () ->
                new TableFiles(name, path, filesUnder(directory, parent, entry, 0).toList(), null));
  }

  static List<DataDirectory.Entry> filesOfPartition(DataDirectory directory, String folder) {
    if (!directory.isFolder(folder)) {
      throw CatalogErrors.outsidePartitions(
          folder, FilenameUtils.getName(folder).replaceFirst("=.*", ""));
    }
    return filesIn(directory, folder, 0).toList();
  }

  /** Returns these files with those of every partition, in place of a sample. */
  TableFiles complete(DataDirectory directory) {
    return partitioning == null || partitioning.complete()
        ? this
        : partitioned(directory, name, path, partitioning.keys(), Integer.MAX_VALUE).orElseThrow();
  }

  /** Returns some files of this table, as if they were in one folder. */
  TableFiles with(List<DataDirectory.Entry> others) {
    return new TableFiles(name, path, others, null);
  }

  long bytes() {
    return files.stream().mapToLong(DataDirectory.Entry::size).sum();
  }

  private static Optional<TableFiles> partitioned(
      DataDirectory directory, String name, String path, List<String> keys, int partitions) {
    if (path.isEmpty() || !directory.isFolder(path)) {
      return Optional.empty();
    }
    directory.names(path).stream()
        .filter(TABLE_LOGS::containsKey)
        .findFirst()
        .ifPresent(
            log -> {
              throw Diagnostic.unsupported("reading a " + TABLE_LOGS.get(log) + " table")
                  .because("the files of `" + path + "` also hold rows that have been deleted")
                  .fix("export its rows as Parquet")
                  .toException();
            });
    return Partitioning.ofFolder(directory, path, keys, partitions)
        .map(
            found ->
                new TableFiles(
                    name,
                    path,
                    found.sample().stream().flatMap(each -> each.files().stream()).toList(),
                    found));
  }

  /** Returns the entries of a directory that Hadoop does not treat as hidden, sorted by name. */
  static List<DataDirectory.Entry> visible(DataDirectory directory, String path) {
    try {
      return directory.list(path).stream()
          .filter(entry -> !FileNames.isHidden(entry.name()))
          .sorted(Comparator.comparing(DataDirectory.Entry::name))
          .toList();
    } catch (IOException e) {
      throw SnifferErrors.unreadable(path.isEmpty() ? "." : path, e);
    }
  }

  /**
   * Returns the names under which settings apply to these files. A path is one if the table's name
   * does not identify it, as with {@code 2023/sales.csv} and {@code 2024/sales.csv}.
   */
  List<String> settingNames() {
    return CharMatcher.anyOf("/*?[{,").matchesAnyOf(path) ? List.of(name, path) : List.of(name);
  }

  /** The files that are not empty. */
  List<DataDirectory.Entry> nonEmptyFiles() {
    return files.stream().filter(file -> file.size() > 0).toList();
  }

  /** The lower-case extension that indicates the files' format; empty if they have none. */
  String extension() {
    return files.isEmpty() ? "" : FileNames.extension(files.get(0).name());
  }

  /** Whether the files are of a kind that may have a header and quoted fields. */
  boolean mayHaveHeader() {
    return !extension().isEmpty() && !extension().equals("tbl");
  }

  /**
   * Whether a person may have saved any of the files, which may then have a title, blank rows or
   * another encoding.
   */
  boolean isHandEdited() {
    return files.stream().anyMatch(file -> isHandEdited(file.name()));
  }

  /** Whether a person, rather than a program, may have saved this file. */
  boolean isHandEdited(String file) {
    return mayHaveHeader() && !FileNames.isPart(FilenameUtils.getName(file));
  }

  /** The delimiters that the files may use, the likeliest first. */
  String delimiters() {
    return switch (extension()) {
      case "csv" -> ",;\t|";
      case "tsv" -> "\t,;";
      case "tbl" -> "|";
      default -> "\t\u0001,;|";
    };
  }

  private static Stream<DataDirectory.Entry> filesUnder(
      DataDirectory directory, String parent, DataDirectory.Entry entry, int depth) {
    String path = parent + entry.name();
    if (!entry.directory()) {
      return Stream.of(new DataDirectory.Entry(path, false, entry.size(), entry.version()));
    }
    if (depth > MAX_DEPTH) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "`" + path + "` is over " + MAX_DEPTH + " directories deep")
          .toException();
    }
    return filesIn(directory, path, depth);
  }

  private static Stream<DataDirectory.Entry> filesIn(
      DataDirectory directory, String folder, int depth) {
    return visible(directory, folder).stream()
        .filter(inner -> inner.directory() || !FileNames.isStray(inner.name()))
        .flatMap(inner -> filesUnder(directory, folder + "/", inner, depth + 1));
  }

  private static Optional<String> stem(DataDirectory.Entry entry) {
    return entry.directory() ? Optional.empty() : FileNames.stem(entry.name());
  }

  private static boolean mayHoldRows(DataDirectory directory, String folder, String name) {
    return PartitionName.parse(name).isPresent()
        || (!FileNames.isStray(name)
            && (FileNames.stem(name).isPresent()
                || FileNames.isPart(name)
                || (FileNames.isLevel(name) && directory.isFolder(folder + "/" + name))));
  }

  /** Whether an entry is named as a piece of a table is, and not as a whole one. */
  static boolean isPart(DataDirectory.Entry entry) {
    return FileNames.isPart(entry.name())
        || (entry.directory() ? FileNames.isLevel(entry.name()) : FileNames.isStray(entry.name()));
  }
}
