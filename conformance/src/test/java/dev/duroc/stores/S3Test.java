package dev.duroc.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hadoop's connector, against S3Proxy on the loopback address. The AWS SDK is 700 MB, so this runs
 * on request.
 */
@Tag("slow")
@Timeout(600)
@EnabledIfSystemProperty(named = "s3", matches = "true")
class S3Test {
  @TempDir Path scratch;

  @Test
  void aPartitionedFolderIsReadAndAStoreIsMarkedComplete()
      throws IOException, InterruptedException {

    Outcome.of(
        scratch,
        "run",
        "-e",
        "CREATE TABLE meals (grams INT) PARTITIONED BY (dt TEXT) STORED AS PARQUET; INSERT INTO meals VALUES (10, 'a'), (20, 'a'), (5, 'b')");
    int port = Peer.freePort();
    Files.writeString(
        scratch.resolve("s3proxy.properties"),
        """
        s3proxy.endpoint=http://127.0.0.1:%d
        s3proxy.authorization=none
        s3proxy.ignore-unknown-headers=true
        jclouds.provider=transient
        jclouds.identity=test
        jclouds.credential=test
        """
            .formatted(port));
    Files.writeString(
        scratch.resolve("client.properties"),
        """
        fs.s3a.endpoint=http://127.0.0.1:%d
        fs.s3a.endpoint.region=us-east-1
        fs.s3a.path.style.access=true
        fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider
        fs.s3a.access.key=test
        fs.s3a.secret.key=test
        """
            .formatted(port));

    try (Peer server =
        new Peer(
            "s3proxy", scratch, "org.gaul.s3proxy.Main", "--properties", "s3proxy.properties")) {
      server.awaitPort(port);
      request("PUT", port);
      assertThat(
              Outcome.withEnvironment(
                  Map.of("PIG_CLASSPATH", Peer.classPath("s3a")),
                  scratch,
                  "-P",
                  "client.properties",
                  "-e",
                  """
                  cp meals s3a://lake/meals
                  totals = SELECT dt, sum(grams) AS grams FROM 's3a://lake/meals' WHERE dt = 'a' GROUP BY dt;
                  STORE totals INTO 's3a://lake/totals';
                  back = LOAD 's3a://lake/totals';
                  DUMP back;
                  """))
          .isEqualTo(new Outcome(0, "(a,30)\n", ""));
      assertThat(request("GET", port))
          .contains("totals/part-m-00000", "totals/_SUCCESS")
          .doesNotContain(".duroc-");
    }
  }

  /** Sends a request about the bucket. */
  @CanIgnoreReturnValue
  private static String request(String method, int port) throws IOException, InterruptedException {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/lake"))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
