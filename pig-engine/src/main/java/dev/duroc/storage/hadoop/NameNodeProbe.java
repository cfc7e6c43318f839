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
 * Asks whether a cluster is there at all, with a client that does not retry. The client that then
 * does the work keeps Hadoop's patience, which it needs to sit out a pause or a failover.
 */
final class NameNodeProbe {
  private static final int USUAL_SECONDS = 10;

  private NameNodeProbe() {}

  static void requireAnswer(URI root, Configuration configuration)
      throws NameNodeUnreachableException {
    long seconds =
        configuration.getTimeDuration(
            NameNodeUnreachableException.TIMEOUT_SETTING, USUAL_SECONDS, TimeUnit.SECONDS);
    List<String> silences = new ArrayList<>();
    for (String address : seconds > 0 ? addresses(root, configuration) : List.<String>of()) {
      Optional<String> silence = ask(address, configuration, seconds);
      if (silence.isEmpty()) {
        return;
      }
      silences.add("the NameNode at " + address + " " + silence.get());
    }
    if (!silences.isEmpty()) {
      throw new NameNodeUnreachableException(String.join("; ", silences));
    }
  }

  /** There are none for another kind of file system, or where only Hadoop can tell them. */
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

  /** Why there was no answer. A refusal, such as a standby's, is an answer. */
  private static Optional<String> ask(String address, Configuration usual, long seconds) {
    Configuration impatient = new Configuration(usual);
    impatient.setLong("ipc.client.connect.timeout", 1000 * seconds);
    impatient.setLong("ipc.client.rpc-timeout.ms", 1000 * seconds);
    impatient.setInt("ipc.client.connect.max.retries", 0);
    impatient.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    impatient.setInt("ipc.client.connect.max.retries.on.sasl", 0);
    impatient.setBoolean("dfs.client.retry.policy.enabled", false);
    try (FileSystem client = FileSystem.newInstance(URI.create("hdfs://" + address), impatient)) {
      client.getFileStatus(new Path("/"));
      return Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      return Throwables.getCausalChain(e).stream()
          .flatMap(cause -> silence(cause, seconds).stream())
          .findFirst();
    }
  }

  private static Optional<String> silence(Throwable cause, long seconds) {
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
