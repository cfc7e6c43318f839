package dev.duroc.storage;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the file system that a path is on. Hadoop is loaded when the first path needs it. */
public final class Stores implements AutoCloseable {
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");

  private final LocalStore local = new LocalStore();
  private final List<File> siteFiles;
  private final Map<String, String> properties;
  private @Nullable HadoopStore hadoop;

  /**
   * Looks for Hadoop's configuration where Pig does.
   *
   * @param environment may hold {@code HADOOP_CONF_DIR} and {@code PIG_CLASSPATH}
   * @param properties Hadoop settings that override those files
   */
  public Stores(Map<String, String> environment, Map<String, String> properties) {
    List<String> directories =
        Stream.of("PIG_CLASSPATH", "HADOOP_CONF_DIR")
            .map(variable -> environment.getOrDefault(variable, ""))
            .flatMap(Splitter.on(File.pathSeparator).omitEmptyStrings()::splitToStream)
            .toList();
    this.siteFiles =
        SITE_FILES.stream()
            .flatMap(
                name ->
                    directories.stream()
                        .map(directory -> new File(directory, name))
                        .filter(File::isFile)
                        .limit(1))
            .toList();
    this.properties = Map.copyOf(properties);
  }

  /** The files that configure Hadoop's clients. */
  public List<File> siteFiles() {
    return siteFiles;
  }

  /** The user's home on Hadoop's default file system, if one is configured and is not local. */
  public Optional<FilePath> hadoopHome() {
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
    return path.isLocal() ? local : hadoop();
  }

  synchronized HadoopStore hadoop() {
    if (hadoop == null) {
      hadoop = new HadoopStore(siteFiles, properties);
    }
    return hadoop;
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
