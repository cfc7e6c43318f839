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
 * The location that a loader is given. In a trusted session it is what the user wrote, which need
 * not name files at all. A confined one gets the very files that the gate has admitted, so that
 * nothing rests on Hadoop's reading of a pattern.
 */
record LoadLocations(UdfHost host, FileLocation location) {
  /** The location, to read it. */
  String existing(LoadFunc loader) throws IOException {
    FilePath base = FilePath.of(location.base());
    if (host.accessControl().admitsCode()) {
      host.storage().reach(location);
      String absolute = loader.relativeToAbsolutePath(location.path(), PigFrontEnd.path(base));
      return requireNonNullElse(absolute, location.path());
    }
    List<FilePath> files = files();
    return files.isEmpty()
        ? literal(nothing())
        : files.stream().map(this::literal).collect(joining(","));
  }

  /** The location, to ask about its schema. An earlier STORE may be yet to write it. */
  String forSchema(LoadFunc loader) throws IOException {
    if (!host.accessControl().admitsCode() && isForbidden()) {
      // As with PigStorage, the LOAD fails if it is ever run, and it need not be.
      return literal(nothing());
    }
    try {
      if (!host.accessControl().admitsCode()) {
        // The loader may read the schema that lies beside any of the files.
        files().stream()
            .map(FilePath::parent)
            .distinct()
            .forEach(folder -> host.storage().admitMetadata(folder.child(SchemaJson.FILE_NAME)));
      }
      return existing(loader);
    } catch (DurocException e) {
      if (e.diagnostic().code() != ErrorCode.MISSING_FILE) {
        throw e;
      }
      return literal(nothing());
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

  private FilePath nothing() {
    return FilePath.of(location.base()).child(UUID.randomUUID().toString());
  }

  /** Each loader fails in its own way on a path that names nothing. This says so in one. */
  void requirePresent(String absolute) {
    if (absolute.matches("(file|hdfs):.*")) {
      host.storage().list(location);
    }
  }

  /** The files at the location, with their versions. None if only the loader understands it. */
  Map<FilePath, InputFile> listing(String absolute) {
    Map<FilePath, InputFile> files = new HashMap<>();
    try {
      if (absolute.matches("(?s)(file|hdfs|viewfs):.*")) {
        host.storage().list(location).forEach(file -> files.put(FilePath.of(file.uri()), file));
      }
    } catch (DurocException e) {
      // The loader may know a compression or a pattern that Duroc does not. If not, it fails too.
    }
    return files;
  }

  /** Whether the location names only empty folders. It fails if it names nothing. */
  boolean isEmpty() {
    return files().isEmpty();
  }

  /** Checks the file of each split, which is null for one that is not of a file. */
  void requireListed(List<@Nullable URI> read) {
    if (!host.accessControl().admitsCode()) {
      Set<FilePath> admitted = new HashSet<>(files());
      if (read.stream().anyMatch(file -> file == null || !admitted.contains(FilePath.of(file)))) {
        host.accessControl().admitCode("reading other files than `" + location + "`");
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
