package dev.duroc.storage.fs;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.util.VersionInfo;

/** Hints that tell users how to fix a failure of one of Hadoop's file systems. */
final class HadoopErrorHints {
  /** The Hadoop module that provides the client for each scheme. */
  private static final Map<String, String> MODULES =
      Map.of(
          "s3a",
          "hadoop-aws",
          "abfs",
          "hadoop-azure",
          "abfss",
          "hadoop-azure",
          "gs",
          "hadoop-gcp",
          "oss",
          "hadoop-aliyun");

  private HadoopErrorHints() {}

  static Optional<String> of(FilePath path, IOException failure) {
    Throwable cause = Throwables.getRootCause(failure);
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof NameNodeUnreachableException) {
      return Optional.of(
          message.contains("did not answer")
              ? "check the address, and that HDFS is up; `-D"
                  + NameNodeUnreachableException.TIMEOUT_SETTING
                  + "=60` waits longer"
              : "check the address, and that HDFS is up; a name service needs HADOOP_CONF_DIR");
    } else if (cause instanceof ClassNotFoundException || message.startsWith("No FileSystem for")) {
      String module = MODULES.get(path.scheme());
      return Optional.of(
          module == null
              ? "check the scheme, or add the jars of its Hadoop client to PIG_CLASSPATH"
              : "add `org.apache.hadoop:%s:%s` and the libraries that it needs, but not Hadoop's own, to PIG_CLASSPATH"
                  .formatted(module, VersionInfo.getVersion()));
    } else if (message.startsWith("Permission denied")) {
      return Optional.of(
          "ask its owner for access; without Kerberos, HADOOP_USER_NAME says who you are");
    }
    return message.contains("KERBEROS")
        ? Optional.of("run `kinit`, and point HADOOP_CONF_DIR at the cluster's configuration")
        : Optional.empty();
  }
}
