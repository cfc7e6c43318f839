package dev.duroc.spark;

import dev.duroc.cluster.Cluster;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.spark.driver.SparkWorkers;
import dev.duroc.udf.spec.UdfHost;

/** Provides sessions with a Spark cluster. */
public final class SparkProvider implements Cluster.Provider {
  public SparkProvider() {}

  @Override
  public Cluster open(boolean inThisProcess, UdfHost host) {
    if (getClass().getResource("/org/apache/spark/SparkContext.class") == null) {
      throw Diagnostic.error(ErrorCode.UNSUPPORTED, "Spark's own jars are not on the class path")
          .because(
              "they are taken from `$SPARK_HOME/jars` if that is set, or else from `lib/spark/jars`")
          .fix("set SPARK_HOME to an installation of Spark 4, or unset it")
          .toException();
    }
    SparkApplication application = new SparkApplication(new SparkSettings(inThisProcess, host));
    return (plugins, cancellation) ->
        new SparkWorkers(application.context(cancellation), host, plugins);
  }
}
