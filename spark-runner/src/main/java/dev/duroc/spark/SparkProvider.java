package dev.duroc.spark;

import dev.duroc.cluster.Cluster;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.spark.driver.SparkCrew;
import dev.duroc.udf.Hosting;

/** Offers Spark to sessions. */
public final class SparkProvider implements Cluster.Provider {
  public SparkProvider() {}

  @Override
  public Cluster open(boolean inThisProcess, Hosting hosting) {
    if (getClass().getResource("/org/apache/spark/SparkContext.class") == null) {
      throw Diagnostic.error(ErrorCode.UNSUPPORTED, "Spark's own jars are not on the class path")
          .because(
              "they are taken from `$SPARK_HOME/jars` if that is set, or else from `lib/spark/jars`")
          .fix("set SPARK_HOME to an installation of Spark 4, or unset it")
          .toException();
    }
    Application application = new Application(new Configuration(inThisProcess, hosting));
    return (plugins, cancellation) ->
        new SparkCrew(application.context(cancellation), hosting, plugins);
  }
}
