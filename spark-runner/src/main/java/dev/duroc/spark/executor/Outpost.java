package dev.duroc.spark.executor;

import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.duroc.algebra.FileVersion;
import dev.duroc.algebra.Location;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Gate;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
import dev.duroc.storage.Storage;
import dev.duroc.storage.Stores;
import dev.duroc.udf.CodeCopy;
import dev.duroc.udf.Hosting;
import dev.duroc.udf.Kit;
import dev.duroc.udf.RunPlugins;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/** A session as one executor has it for one run: its files, within the same gate, and its code. */
final class Outpost implements Inputs, Closeable {
  private final Terms terms;
  private final Path root;
  private final Set<FilePath> unpacked = ConcurrentHashMap.newKeySet();
  private final Hosting hosting;
  private @Nullable CodeCopy code;
  private int bundlesUnpacked;

  Outpost(Terms terms, List<Bundle> bundles) {
    this.terms = terms;
    try {
      root = Files.createTempDirectory(scratchDirectory(), "duroc-");
      if (!terms.inSessionsProcess()) {
        Files.createDirectories(copyOf(terms.localDirectory()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    unpack(bundles);
    List<File> siteFiles =
        terms.siteFiles().stream().map(file -> brought(file).toLocal().toFile()).toList();
    String folders = siteFiles.stream().map(File::getParent).collect(joining(File.pathSeparator));
    hosting =
        new Hosting(
            terms.gate(),
            new Storage(
                new Stores(
                    Objects.requireNonNullElse(
                        terms.environment(), Map.of("HADOOP_CONF_DIR", folders)),
                    terms.settings()),
                terms.gate()),
            brought(terms.localDirectory()),
            terms::directory,
            Objects.requireNonNullElse(terms.environment(), System.getenv()),
            siteFiles,
            terms::settings,
            System.err,
            this::brought);
  }

  /** One of the disks that Spark has been given, which it clears when the application ends. */
  static Path scratchDirectory() {
    return SparkEnv.get().blockManager().diskBlockManager().localDirs()[0].toPath();
  }

  Hosting hosting() {
    return hosting;
  }

  synchronized RunPlugins plugins(Kit kit) {
    if (code == null) {
      code = new CodeCopy(kit, hosting);
    }
    return code.plugins(kit);
  }

  /** Writes those of the driver's files that are not here yet. */
  synchronized void unpack(List<Bundle> bundles) {
    try {
      for (; bundlesUnpacked < bundles.size(); bundlesUnpacked++) {
        bundles.get(bundlesUnpacked).unpack(this::copyOf);
        unpacked.addAll(bundles.get(bundlesUnpacked).sizes().keySet());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private FilePath brought(FilePath path) {
    return terms.inSessionsProcess() || !path.isLocal() ? path : FilePath.of(copyOf(path));
  }

  private Path copyOf(FilePath path) {
    return root.resolve(path.scheme() + path.authority()).resolve(String.join("/", path.names()));
  }

  @Override
  public List<InputFile> list(Location location) {
    return hosting.storage().list(location);
  }

  @Override
  public InputStream open(InputFile file, long offset) throws IOException {
    FilePath path = FilePath.of(file.uri());
    if (unpacked.contains(path)) {
      FilePath copy = FilePath.of(copyOf(path));
      try (Storage own = new Storage(new Stores(Map.of(), Map.of()), Gate.trusted())) {
        return own.open(
            new InputFile(copy.toUri(), file.name(), file.size(), file.splittable(), file.span()),
            offset);
      }
    }
    if (path.isLocal()
        && !terms.inSessionsProcess()
        && hosting.storage().find(path).filter(it -> it.size() >= file.size()).isEmpty()) {
      throw Diagnostic.error(ErrorCode.IO, "the cluster cannot read `" + file.name() + "`")
          .at(file.span())
          .because("it is a local file, and one of the cluster's machines does not have it")
          .fix("copy it to HDFS, as with `copyFromLocal`, or to a folder that every machine mounts")
          .toException();
    }
    FileVersion version = file.version();
    if (version != null && path.isLocal() && !terms.inSessionsProcess()) {
      return hosting.storage().open(file.withVersion(version.withoutId()), offset);
    }
    return hosting.storage().open(file, offset);
  }

  @Override
  public synchronized void close() throws IOException {
    Storage storage = hosting.storage();
    CodeCopy loaded = code;
    try (storage;
        loaded) {
      MoreFiles.deleteRecursively(root, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
