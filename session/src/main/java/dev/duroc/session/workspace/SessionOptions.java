package dev.duroc.session.workspace;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a session starts.
 *
 * @param data the directory that holds the tables, and that relative paths start from; null for a
 *     session with no tables
 * @param memory the bytes that each of its queries may use before it spills, or 0 for a share of
 *     the heap that it has in common with other sessions
 * @param settings what {@code SET} would set; Hadoop's clients read them too
 * @param parameters Pig's parameters, each as {@code name=value}
 * @param parameterFiles files of more parameters
 */
public record SessionOptions(
    HostProcess host,
    @Nullable String data,
    ExecutionTarget target,
    TrustLevel trust,
    long memory,
    Map<String, String> settings,
    List<String> parameters,
    List<String> parameterFiles) {

  /** A session on {@code data} with no settings and no parameters. */
  public static SessionOptions of(HostProcess host, @Nullable String data, TrustLevel trust) {
    return new SessionOptions(
        host, data, ExecutionTarget.LOCAL, trust, 0, Map.of(), List.of(), List.of());
  }

  public SessionOptions limitedTo(TrustLevel newTrust, long newMemory) {
    return new SessionOptions(
        host, data, target, newTrust, newMemory, settings, parameters, parameterFiles);
  }
}
