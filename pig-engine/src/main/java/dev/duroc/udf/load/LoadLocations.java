package dev.duroc.udf.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.FileLocation;
import dev.duroc.builtin.type.SchemaJson;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.spec.UdfHost;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.pig.LoadFunc;
import org.jspecify.annotations.Nullable;

/**
 * Computes the location passed to a loader. In a trusted session it is what the user wrote, which
 * need not name files at all. In a confined session it is the exact list of files that access
 * control has allowed, so that nothing depends on how Hadoop interprets a pattern.
 */
record LoadLocations(UdfHost host, FileLocation location) {
  /** The location to read from. */
  String existing(LoadFunc loader) throws IOException {
    FilePath base = FilePath.of(location.base());
    if (host.accessControl().canRunCode()) {
      host.storage().connect(location);
      String absolute = loader.relativeToAbsolutePath(location.path(), PigFrontEnd.path(base));
      return requireNonNullElse(absolute, location.path());
    }
    List<FilePath> files = files();
    return files.isEmpty()
        ? literal(nonexistentPath())
        : files.stream().map(this::literal).collect(joining(","));
  }

  /**
   * The location to use when asking for the schema. An earlier STORE may not have written it yet.
   */
  String forSchema(LoadFunc loader) throws IOException {
    if (!host.accessControl().canRunCode() && isForbidden()) {
      // As with PigStorage, the LOAD fails only if it is run, and it may never be.
      return literal(nonexistentPath());
    }
    try {
      if (!host.accessControl().canRunCode()) {
        // The loader may read the schema file next to any of the files.
        files().stream()
            .map(FilePath::parent)
            .distinct()
            .forEach(
                folder -> host.storage().checkMetadataAccess(folder.child(SchemaJson.FILE_NAME)));
      }
      return existing(loader);
    } catch (DurocException e) {
      if (e.diagnostic().code() != ErrorCode.MISSING_FILE) {
        throw e;
      }
      return literal(nonexistentPath());
    }
  }

  private boolean isForbidden() {
    try {
      files();
      return false;
    } catch (DurocException e) {
      return e.diagnostic().code() == ErrorCode.FORBIDDEN;
    }
  }

  private FilePath nonexistentPath() {
    return FilePath.of(location.base()).child(UUID.randomUUID().toString());
  }

  /**
   * Fails with a uniform error if the path does not exist, since each loader would fail in its own
   * way.
   */
  void requirePresent(String absolute) {
    if (absolute.matches("(file|hdfs):.*")) {
      host.storage().list(location);
    }
  }

  /**
   * The files at the location, with their versions. Empty if only the loader understands the
   * location.
   */
  Map<FilePath, InputFile> listing(String absolute) {
    Map<FilePath, InputFile> files = new HashMap<>();
    try {
      if (absolute.matches("(?s)(file|hdfs|viewfs):.*")) {
        host.storage().list(location).forEach(file -> files.put(FilePath.of(file.uri()), file));
      }
    } catch (DurocException e) {
      // The loader may support a compression or a pattern that Duroc does not. If not, it fails
      // too.
    }
    return files;
  }

  /** Whether the location contains only empty folders. Fails if it does not exist. */
  boolean isEmpty() {
    return files().isEmpty();
  }

  /**
   * In a confined session, checks that each split reads an allowed file. A null entry is a split
   * that has no file.
   */
  void requireListed(List<@Nullable URI> read) {
    if (!host.accessControl().canRunCode()) {
      Set<FilePath> admitted = new HashSet<>(files());
      if (read.stream().anyMatch(file -> file == null || !admitted.contains(FilePath.of(file)))) {
        host.accessControl().checkCanRunCode("reading other files than `" + location + "`");
      }
    }
  }

  private List<FilePath> files() {
    return host.storage().list(location).stream().map(file -> FilePath.of(file.uri())).toList();
  }

  private String literal(FilePath file) {
    String path = PigFrontEnd.path(file).toString();
    if (file.names().stream().anyMatch(name -> name.contains(",") || name.contains(":"))) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "this loader cannot read `" + file + "`")
          .at(location.span())
          .because("Hadoop takes no comma or colon in a name")
          .fix("rename it, or use PigStorage")
          .toException();
    }
    return path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }
}
