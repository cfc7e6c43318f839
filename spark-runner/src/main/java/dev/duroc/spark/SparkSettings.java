package dev.duroc.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.io.PatternFilenameFilter;
import dev.duroc.cluster.Cluster;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.udf.spec.UdfHost;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;

/**
 * Spark's settings for a session. In increasing order of precedence, they come from Duroc's
 * defaults, {@code spark-defaults.conf}, {@code SPARK_MASTER}, system properties and the session's
 * own settings.
 */
final class SparkSettings {
  private static final String MASTER = "spark.master";
  private static final String JAVA_OPTIONS = "spark.executor.defaultJavaOptions";

  /** Executors have their own Hadoop and their own logging. */
  private static final Pattern JARS_TO_SHIP = Pattern.compile("(?!hadoop-|slf4j-|log4j-).*\\.jar");

  private final boolean inThisProcess;
  private final UdfHost host;

  SparkSettings(boolean inThisProcess, UdfHost host) {
    this.inThisProcess = inThisProcess;
    this.host = host;
    if (!userSettings().containsKey(MASTER)) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "`-x spark` needs the address of a cluster")
          .because("SPARK_MASTER is not set")
          .fix("set it, as in `SPARK_MASTER=spark://host:7077`, or try `-x spark_local`")
          .toException();
    }
  }

  String master() {
    return requireNonNull(userSettings().get(MASTER));
  }

  /** Receives notices that are not warnings. */
  OutputStream errors() {
    return host.errors();
  }

  SparkConf toSpark() {
    SparkConf conf = new SparkConf(/* loadDefaults= */ false);
    userSettings().forEach(conf::set);
    boolean isLocal = master().matches("local(\\[.*)?");
    // Many sites choose Kryo, which gains nothing on byte arrays and needs JDK internals to be
    // opened.
    conf.set("spark.serializer", JavaSerializer.class.getName());
    conf.setIfMissing("spark.app.name", host.settings().get().getOrDefault("job.name", "Duroc"))
        // Spark's web UI shows the data's paths to anyone who can reach it.
        .setIfMissing("spark.ui.enabled", "false")
        .setIfMissing("spark.ui.showConsoleProgress", "false")
        // Spark retains these for its UI even when that is disabled, and a server runs for months.
        .setIfMissing("spark.ui.retainedJobs", "100")
        .setIfMissing("spark.ui.retainedStages", "100")
        .setIfMissing("spark.ui.retainedTasks", "1000")
        // Otherwise one client's long query would block all the others.
        .setIfMissing("spark.scheduler.mode", "FAIR")
        // Duroc's own memory budget takes most of the heap.
        .setIfMissing("spark.memory.fraction", "0.3")
        .setIfMissing("spark.rdd.compress", String.valueOf(!isLocal))
        // Rows are fetched incrementally, and a stage's task results take a few kilobytes each.
        .setIfMissing("spark.driver.maxResultSize", "0")
        // Otherwise every task would be scheduled on the few machines that hold a join's small
        // side.
        .setIfMissing("spark.shuffle.reduceLocality.enabled", "false");
    return isLocal ? forThisProcess(conf) : forCluster(conf);
  }

  private static SparkConf forThisProcess(SparkConf conf) {
    return conf.setIfMissing("spark.driver.host", "127.0.0.1")
        .setIfMissing("spark.authenticate", "true")
        .setIfMissing("spark.shuffle.compress", "false")
        .setIfMissing("spark.broadcast.compress", "false");
  }

  private static SparkConf forCluster(SparkConf conf) {
    // The site's own options come last, and so take precedence.
    conf.set(
        JAVA_OPTIONS,
        "-Xss64m -Dfile.encoding=UTF-8 -Duser.timezone=%s %s"
            .formatted(TimeZone.getDefault().getID(), conf.get(JAVA_OPTIONS, "")));
    if (!conf.getBoolean("spark.duroc.shipJars", true)) {
      return conf;
    }
    File[] libraries =
        jarOf(Cluster.class).getParentFile().listFiles(new PatternFilenameFilter(JARS_TO_SHIP));
    Stream<String> ours =
        Stream.concat(Stream.of(requireNonNull(libraries)), Stream.of(jarOf(SparkSettings.class)))
            .map(jar -> jar.toURI().toString());
    Stream<String> theirs = Stream.of(conf.get("spark.jars", "")).filter(jars -> !jars.isEmpty());
    // Spark's versions of Guava and Janino differ from those that Calcite needs.
    return conf.set("spark.jars", Stream.concat(ours, theirs).collect(joining(",")))
        .setIfMissing("spark.executor.userClassPathFirst", "true");
  }

  private static File jarOf(Class<?> type) {
    try {
      return new File(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  private Map<String, String> userSettings() {
    Map<String, String> given = new HashMap<>();
    Map<String, String> environment = host.environment();
    if (!inThisProcess) {
      given.putAll(defaultsFile(environment));
      Optional.ofNullable(environment.get("SPARK_MASTER"))
          .filter(url -> !url.isBlank())
          .ifPresent(url -> given.put(MASTER, url));
    }
    given.putAll(Maps.fromProperties(System.getProperties()));
    given.putAll(host.settings().get());
    if (inThisProcess) {
      given.put(MASTER, "local[*]");
    }
    return Maps.filterKeys(given, key -> key.startsWith("spark."));
  }

  private static Map<String, String> defaultsFile(Map<String, String> environment) {
    String home = environment.get("SPARK_HOME");
    String folder =
        environment.getOrDefault("SPARK_CONF_DIR", home == null ? null : home + "/conf");
    if (folder == null || !Files.isRegularFile(Path.of(folder, "spark-defaults.conf"))) {
      return Map.of();
    }
    Properties defaults = new Properties();
    try (Reader text = Files.newBufferedReader(Path.of(folder, "spark-defaults.conf"))) {
      defaults.load(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Maps.transformValues(Maps.fromProperties(defaults), String::strip);
  }
}
