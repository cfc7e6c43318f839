package dev.duroc.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import dev.duroc.catalog.sniffer.SnifferErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/**
 * The files of one table, and what their names imply about their format.
 *
 * @param path the single file, or the directory that holds the files
 * @param files the files, each with its full path as its name
 */
record TableFiles(String name, String path, List<DataDirectory.Entry> files) {
  private static final Pattern TABLE_FILE =
      Pattern.compile("(?i)(.+)\\.(csv|tsv|tbl|txt|jsonl|ndjson)(\\.gz|\\.bz2|\\.deflate)?");
  private static final Pattern PART_FILE = Pattern.compile("part-.*|\\d{6}_\\d+.*");

  /** The maximum directory depth of part files. It also stops a cycle of symbolic links. */
  private static final int MAX_DEPTH = 16;

  /** Returns the table name for an entry, if it is a table. Its path starts with {@code parent}. */
  static Optional<String> tableName(
      DataDirectory directory, String parent, DataDirectory.Entry entry) {
    if (!entry.directory()) {
      return stem(entry);
    }
    try {
      List<DataDirectory.Entry> inside = visible(directory, parent + entry.name());
      return !inside.isEmpty() && inside.stream().allMatch(TableFiles::mayHoldRows)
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
          .filter(inner -> !mayHoldRows(inner))
          .findFirst()
          .map(
              stray ->
                  error
                      .because("that folder holds `" + stray.name() + "`, which is not a data file")
                      .fix("move it out, or name the files, as in `FROM '" + name + "/*.csv*'`"));
    }
    return stem(entry).isPresent()
        ? Optional.empty()
        : Optional.of(
            error
                .because("`" + name + "` does not end in .csv, .tsv, .txt, .tbl or .jsonl")
                .fix("save it as CSV or, if it is text, write `FROM '" + name + "'`"));
  }

  /** The entries of a folder that are tables of that name. */
  static List<DataDirectory.Entry> candidates(
      DataDirectory directory, String parent, List<DataDirectory.Entry> entries, String name) {
    return entries.stream()
        .filter(e -> stem(e).orElse(e.name()).equalsIgnoreCase(name))
        .filter(e -> tableName(directory, parent, e).isPresent())
        .toList();
  }

  static Optional<TableFiles> named(
      DataDirectory directory, String parent, List<DataDirectory.Entry> entries, String name) {
    List<DataDirectory.Entry> found = candidates(directory, parent, entries, name);
    if (found.size() > 1) {
      throw CatalogErrors.severalFiles(name, Lists.transform(found, DataDirectory.Entry::name));
    }
    return found.stream().findFirst().map(entry -> of(directory, parent, entry));
  }

  static Optional<TableFiles> at(DataDirectory directory, String location) {
    String path = CharMatcher.is('/').trimTrailingFrom(location);
    String parent = path.substring(0, path.lastIndexOf('/') + 1);
    return visible(directory, parent).stream()
        .filter(entry -> path.equals(parent + entry.name()))
        .findFirst()
        .map(entry -> of(directory, parent, entry))
        .or(
            () ->
                CharMatcher.anyOf("*?[{").matchesAnyOf(path)
                    ? Optional.of(matching(directory, path))
                    : Optional.empty());
  }

  /** Returns the files that match a path or a glob. */
  static TableFiles matching(DataDirectory directory, String path) {
    return new TableFiles(
        FilenameUtils.getName(path).replaceAll("(?<=.)\\..*", ""), path, directory.files(path));
  }

  /** Returns the entries of a directory that Hadoop does not treat as hidden, sorted by name. */
  static List<DataDirectory.Entry> visible(DataDirectory directory, String path) {
    try {
      return directory.list(path).stream()
          .filter(entry -> !entry.name().startsWith(".") && !entry.name().startsWith("_"))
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
    Matcher parts = TABLE_FILE.matcher(files.isEmpty() ? "" : files.get(0).name());
    return parts.matches() ? parts.group(2).toLowerCase(Locale.ROOT) : "";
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
    return mayHaveHeader() && !PART_FILE.matcher(FilenameUtils.getName(file)).matches();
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

  private static TableFiles of(DataDirectory directory, String parent, DataDirectory.Entry entry) {
    return new TableFiles(
        stem(entry).orElse(entry.name()),
        parent + entry.name(),
        filesUnder(directory, parent, entry, 0).toList());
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
    return visible(directory, path).stream()
        .flatMap(inner -> filesUnder(directory, path + "/", inner, depth + 1));
  }

  private static Optional<String> stem(DataDirectory.Entry entry) {
    Matcher parts = TABLE_FILE.matcher(entry.name());
    return !entry.directory() && parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
  }

  private static boolean mayHoldRows(DataDirectory.Entry entry) {
    return stem(entry).isPresent() || isPart(entry);
  }

  /** Whether an entry is named as the output of Pig, Hive or Duroc is. */
  static boolean isPart(DataDirectory.Entry entry) {
    return PART_FILE.matcher(entry.name()).matches();
  }
}
