package dev.duroc.dialects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** A MariaDB server of a test's own, on a loopback port. */
final class MariaDbServer implements AutoCloseable {
  private static final Path SERVER = Path.of("/usr/sbin/mariadbd");
  private static final Duration START_LIMIT = Duration.ofMinutes(1);

  private final Process process;
  private final int port;
  private final String password = UUID.randomUUID().toString();

  /** Creates a database in an empty directory, and starts its server. */
  MariaDbServer(Path directory) throws IOException {
    String needs = "this test needs Debian's package mariadb-server";
    assertThat(Files.isExecutable(SERVER) || !Boolean.parseBoolean(System.getenv("CI")))
        .as(needs)
        .isTrue();
    assumeTrue(Files.isExecutable(SERVER), needs);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path setUp =
        Files.writeString(
            directory.resolve("set-up.sql"),
            "CREATE DATABASE farm;\nGRANT ALL ON farm.* TO farmer@'127.0.0.1' IDENTIFIED BY '"
                + password
                + "';\n");
    String data = "--datadir=" + directory.resolve("data");
    String user = "--user=" + System.getProperty("user.name");
    assertThat(
            start(directory, "mariadb-install-db", "--no-defaults", data, user, "--skip-test-db")
                .onExit()
                .join()
                .exitValue())
        .isZero();
    process =
        start(
            directory,
            SERVER.toString(),
            "--no-defaults",
            data,
            user,
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--skip-name-resolve",
            "--socket=" + directory.resolve("socket"),
            "--init-file=" + setUp,
            "--character-set-server=utf8mb4",
            "--default-time-zone=+00:00");
  }

  /** Waits until the server answers. */
  Connection connect() throws SQLException {
    Instant deadline = Instant.now().plus(START_LIMIT);
    while (true) {
      try {
        return DriverManager.getConnection(
            "jdbc:mariadb://127.0.0.1:" + port + "/farm?connectionCollation=utf8mb4_general_ci",
            "farmer",
            password);
      } catch (SQLException e) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          throw e;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
      }
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Process start(Path directory, String... command) throws IOException {
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("log").toFile())
        .start();
  }
}
