package dev.duroc.session;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a session starts.
 *
 * @param data the directory that holds the tables, and that relative paths start from; null for a
 *     session with no tables
 * @param local whether a path with no scheme is local even where Hadoop is configured
 * @param trusted whether the session may leave its data directory and run code
 * @param settings what {@code SET} would set; Hadoop's clients read them too
 * @param parameters Pig's parameters, each as {@code name=value}
 * @param parameterFiles files of more parameters
 */
public record SessionOptions(
    Host host,
    @Nullable String data,
    boolean local,
    boolean trusted,
    Map<String, String> settings,
    List<String> parameters,
    List<String> parameterFiles) {

  /** A session on {@code data} with no settings and no parameters. */
  public static SessionOptions of(Host host, @Nullable String data, boolean trusted) {
    return new SessionOptions(host, data, true, trusted, Map.of(), List.of(), List.of());
  }
}
