package dev.duroc.metastore;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Where a session's metastore is: one or more servers, which are tried in order. */
public record MetastoreAddress(List<URI> servers, List<String> unsupportedOptions) {
  /** The setting that names the servers. An empty value means that there is no metastore. */
  public static final String SETTING = "hive.metastore.uris";

  private static final ImmutableList<String> SECURITY_OPTIONS =
      ImmutableList.of(
          "sasl.enabled",
          "use.SSL",
          "thrift.framed.transport.enabled",
          "thrift.compact.protocol.enabled");

  /** Finds the metastore that a session's first settings name, or else a {@code hive-site.xml}. */
  public static Optional<MetastoreAddress> find(
      Map<String, String> settings, Map<String, String> environment) {
    String given = settings.get(SETTING);
    if (given != null) {
      return of(given, List.of());
    }
    for (String variable : List.of("HIVE_CONF_DIR", "PIG_CLASSPATH")) {
      for (String folder :
          Splitter.on(File.pathSeparator)
              .omitEmptyStrings()
              .split(environment.getOrDefault(variable, ""))) {
        File site = new File(folder, "hive-site.xml");
        if (site.isFile()) {
          return read(site);
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<MetastoreAddress> read(File site) {
    Configuration values = new Configuration(/* loadDefaults= */ false);
    try {
      values.addResource(site.toURI().toURL());
      return of(
          values.get("metastore.thrift.uris", values.get(SETTING, "")),
          SECURITY_OPTIONS.stream()
              .flatMap(option -> Stream.of("hive.metastore." + option, "metastore." + option))
              .filter(option -> values.getBoolean(option, false))
              .toList());
    } catch (DurocException e) {
      throw e.withNote("it is in " + site);
    } catch (IOException | RuntimeException e) {
      throw Diagnostic.error(ErrorCode.MALFORMED_FILE, "`" + site + "` cannot be read")
          .because(String.valueOf(Throwables.getRootCause(e).getMessage()))
          .fix("correct it, or name the metastore with `--metastore`")
          .toException();
    }
  }

  private static Optional<MetastoreAddress> of(String uris, List<String> unsupportedOptions) {
    List<URI> servers =
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(uris)
            .map(MetastoreAddress::server)
            .toList();
    return servers.isEmpty()
        ? Optional.empty()
        : Optional.of(new MetastoreAddress(servers, unsupportedOptions));
  }

  private static URI server(String written) {
    if (!written.matches("thrift://([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}/?")) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "`" + written + "` is not the address of a metastore")
          .fix("write `thrift://HOST:PORT`; the port is usually 9083")
          .toException();
    }
    return URI.create(written);
  }

  @Override
  public String toString() {
    return Joiner.on(',').join(servers);
  }
}
