package dev.duroc.storage.hadoop;

import com.google.common.base.Throwables;
import dev.duroc.storage.fs.NameNodeUnreachableException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Checks whether a cluster is reachable, using a client that does not retry. The client that then
 * does the work keeps Hadoop's timeouts and retries, which it needs to survive a pause or a
 * failover.
 */
final class NameNodeProbe {
  private static final int DEFAULT_TIMEOUT_SECONDS = 10;

  private NameNodeProbe() {}

  static void requireReachable(URI root, Configuration configuration)
      throws NameNodeUnreachableException {
    long seconds =
        configuration.getTimeDuration(
            NameNodeUnreachableException.TIMEOUT_SETTING,
            DEFAULT_TIMEOUT_SECONDS,
            TimeUnit.SECONDS);
    List<String> reasons = new ArrayList<>();
    for (String address : seconds > 0 ? addresses(root, configuration) : List.<String>of()) {
      Optional<String> reason = probe(address, configuration, seconds);
      if (reason.isEmpty()) {
        return;
      }
      reasons.add("the NameNode at " + address + " " + reason.get());
    }
    if (!reasons.isEmpty()) {
      throw new NameNodeUnreachableException(String.join("; ", reasons));
    }
  }

  /**
   * Returns the NameNode addresses. There are none for another kind of file system, or if only
   * Hadoop can resolve them.
   */
  private static List<String> addresses(URI root, Configuration configuration) {
    URI named = root.getAuthority() == null ? FileSystem.getDefaultUri(configuration) : root;
    if (!root.getScheme().equals("hdfs")
        || !"hdfs".equals(named.getScheme())
        || named.getHost() == null) {
      return List.of();
    }
    String service = named.getHost();
    if (configuration.get("dfs.client.failover.proxy.provider." + service) == null) {
      return List.of(named.getAuthority());
    }
    return configuration.getTrimmedStringCollection("dfs.ha.namenodes." + service).stream()
        .map(
            node ->
                configuration.getTrimmed("dfs.namenode.rpc-address." + service + "." + node, ""))
        .filter(address -> !address.isEmpty())
        .toList();
  }

  /**
   * Probes one NameNode, and returns why it did not respond, or empty if it did. A rejection, such
   * as a standby's, counts as a response.
   */
  private static Optional<String> probe(String address, Configuration configuration, long seconds) {
    Configuration noRetries = new Configuration(configuration);
    noRetries.setLong("ipc.client.connect.timeout", 1000 * seconds);
    noRetries.setLong("ipc.client.rpc-timeout.ms", 1000 * seconds);
    noRetries.setInt("ipc.client.connect.max.retries", 0);
    noRetries.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    noRetries.setInt("ipc.client.connect.max.retries.on.sasl", 0);
    noRetries.setBoolean("dfs.client.retry.policy.enabled", false);
    try (FileSystem client = FileSystem.newInstance(URI.create("hdfs://" + address), noRetries)) {
      client.getFileStatus(new Path("/"));
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      return Throwables.getCausalChain(e).stream()
          .flatMap(cause -> unreachableReason(cause, seconds).stream())
          .findFirst();
    }
  }

  private static Optional<String> unreachableReason(Throwable cause, long seconds) {
    if (cause instanceof SocketTimeoutException) {
      return Optional.of("did not answer in " + seconds + " s");
    } else if (cause instanceof ConnectException) {
      return Optional.of("refused the connection");
    } else if (cause instanceof UnknownHostException) {
      return Optional.of("has a host name that is not known");
    }
    return cause instanceof NoRouteToHostException
        ? Optional.of("has no route to it")
        : Optional.empty();
  }
}
