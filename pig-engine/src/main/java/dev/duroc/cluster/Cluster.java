package dev.duroc.cluster;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.runtime.CancellationToken;
import dev.duroc.udf.ExecutionPlugins;
import dev.duroc.udf.spec.UdfHost;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Machines that run stages for one session. */
public interface Cluster {
  /** The service that the module {@code spark-runner} provides. */
  interface Provider {
    /**
     * Checks that a cluster is named, and leaves it alone until it is needed.
     *
     * @param inThisProcess whether to start one here, in place of the one that is configured
     */
    Cluster open(boolean inThisProcess, UdfHost host);
  }

  /**
   * The workers of a run that is about to start, whose {@code plugins} are as given. The first run
   * waits for the cluster, unless it is cancelled.
   */
  ClusterWorkers hire(@Nullable ExecutionPlugins plugins, CancellationToken cancellation);

  static Cluster spark(boolean inThisProcess, UdfHost host) {
    return ServiceLoader.load(Provider.class, Cluster.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                Diagnostic.error(
                        ErrorCode.UNSUPPORTED, "running on Spark needs Duroc's Spark module")
                    .because(
                        "it is optional, and is loaded from `lib/spark` if the command line has `-x spark`")
                    .fix("unpack `duroc-spark-VERSION.tar.gz` where you unpacked Duroc")
                    .toException())
        .open(inThisProcess, host);
  }
}
