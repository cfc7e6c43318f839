package dev.duroc.storage;

import com.google.common.base.Splitter;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.FileStore;
import dev.duroc.storage.fs.StorageErrors;
import dev.duroc.storage.hadoop.HadoopClients;
import dev.duroc.storage.hadoop.HadoopFileStore;
import dev.duroc.storage.local.LocalFileStore;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the file system that a path is on. Hadoop is loaded lazily, when a path first needs it. */
public final class FileStores implements AutoCloseable {
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");

  private final LocalFileStore local = new LocalFileStore();
  private final List<File> siteFiles;
  private final List<String> classPath;
  private final Map<String, String> properties;
  private final UnaryOperator<FileStore> wrapper;
  private @Nullable HadoopFileStore hadoop;

  /**
   * Looks for Hadoop's configuration where Pig does.
   *
   * @param environment may hold {@code HADOOP_CONF_DIR} and {@code PIG_CLASSPATH}
   * @param properties Hadoop settings that override those files
   */
  public FileStores(Map<String, String> environment, Map<String, String> properties) {
    this(environment, properties, UnaryOperator.identity());
  }

  /** Like the other constructor, but every file system is used through a wrapper. */
  public FileStores(
      Map<String, String> environment,
      Map<String, String> properties,
      UnaryOperator<FileStore> wrapper) {
    this.wrapper = wrapper;
    classPath =
        Stream.of("PIG_CLASSPATH", "HADOOP_CONF_DIR")
            .map(variable -> environment.getOrDefault(variable, ""))
            .flatMap(Splitter.on(File.pathSeparator).omitEmptyStrings()::splitToStream)
            .toList();
    this.siteFiles =
        SITE_FILES.stream()
            .flatMap(
                name ->
                    classPath.stream()
                        .map(directory -> new File(directory, name))
                        .filter(File::isFile)
                        .limit(1))
            .toList();
    this.properties = new HashMap<>(properties);
  }

  /** The files that configure Hadoop's clients. */
  public List<File> siteFiles() {
    return siteFiles;
  }

  /**
   * The user's home directory on Hadoop's default file system, if that is configured and is not
   * local.
   */
  public synchronized Optional<FilePath> hadoopHome() {
    if (siteFiles.isEmpty() && !properties.containsKey("fs.defaultFS")) {
      return Optional.empty();
    }
    try {
      return hadoop().home();
    } catch (IOException | RuntimeException e) {
      throw StorageErrors.badHadoopConfiguration(e);
    }
  }

  FileStore of(FilePath path) {
    if (path.isLocal() && !Set.of("", "localhost").contains(path.authority())) {
      throw StorageErrors.hostInLocalPath(path);
    }
    return wrapper.apply(path.isLocal() ? local : hadoop());
  }

  synchronized HadoopFileStore hadoop() {
    if (hadoop == null) {
      hadoop = new HadoopFileStore(new HadoopClients(siteFiles, jarsAndFolders(), properties));
    }
    return hadoop;
  }

  /** Expands the class path. As on Java's own, {@code lib/*} means the jars in {@code lib}. */
  private List<File> jarsAndFolders() {
    return classPath.stream()
        .map(File::new)
        .flatMap(
            entry ->
                entry.getName().equals("*")
                    ? jarsIn(entry.getAbsoluteFile().getParentFile())
                    : Stream.of(entry))
        .toList();
  }

  private static Stream<File> jarsIn(@Nullable File folder) {
    File[] jars = folder == null ? null : folder.listFiles((in, name) -> name.endsWith(".jar"));
    return jars == null ? Stream.empty() : Stream.of(jars).sorted();
  }

  synchronized void set(String key, String value) {
    properties.put(key, value);
    if (hadoop != null && key.matches("(dfs|fs|hadoop|io|ipc|duroc\\.hdfs)\\..*")) {
      hadoop.set(key, value);
    }
  }

  @Override
  public synchronized void close() {
    try {
      if (hadoop != null) {
        hadoop.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
