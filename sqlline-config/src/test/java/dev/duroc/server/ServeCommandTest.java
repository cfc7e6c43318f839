package dev.duroc.server;

import static dev.duroc.server.Shop.ENDLESS;
import static dev.duroc.server.Shop.await;
import static dev.duroc.server.Shop.failure;
import static dev.duroc.server.Shop.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.duroc.cli.Console;
import dev.duroc.cli.Main;
import dev.duroc.diagnostic.Source;
import dev.duroc.web.ListenAddress;
import dev.duroc.web.LoginAuthenticator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeCommandTest {
  @TempDir Path data;

  @Test
  void printsANewPasswordAndStopsCleanlyOnSigterm(@TempDir Path scratch) throws Exception {
    new Shop(data).close();
    Path log = scratch.resolve("log");
    Process server =
        Jvm.of(
                "256m",
                Main.class,
                "serve",
                "--data",
                data.toString(),
                "--port",
                "0",
                "--allow-write")
            .redirectError(log.toFile())
            .start();
    try {
      List<String> lines =
          server
              .inputReader(UTF_8)
              .lines()
              .limit(4)
              .map(line -> line.replaceFirst("\\w+: +", ""))
              .toList();
      assertThat(lines.get(1)).startsWith("jdbc:duroc:http://127.0.0.1:");
      Connection connection = DriverManager.getConnection(lines.get(1), "duroc", lines.get(3));
      CompletableFuture<SQLException> store =
          CompletableFuture.supplyAsync(
              () -> failure(() -> run(connection, "a = " + ENDLESS + "; STORE a INTO 'out'")));
      await(() -> data.toFile().list().length > 5);

      server.toHandle().destroy();
      assertThat(server.waitFor()).isZero();
      assertThat(store.get().getSQLState()).isIn("57014", "08006");
      assertThat(data.toFile().list()).hasSize(5);
      assertThat(Files.readString(log)).contains("STORE a").doesNotContain(lines.get(3));
      connection.close();
    } finally {
      server.destroyForcibly();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "serve --port 0, needs `--data DIR`",
    "serve --data absent --port 0, no file or folder named",
    "serve --data . --users users.txt --port 0, is inside the data directory",
    "serve --data . --max-queries 0 --port 0, cannot be 0",
    "serve --data . --port 70000, no port 70000"
  })
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void refusesToStartUnsafely(String arguments, String reason) {
    assertThat(output(arguments, "", 2)).contains(reason);
  }

  @Test
  void anotherInterfaceNeedsTlsOrAProxy() {
    assertThatThrownBy(() -> new ListenAddress("0.0.0.0", 0, null, false))
        .hasMessageContaining("needs TLS");
    assertThat(new ListenAddress("0.0.0.0", 0, null, true).host()).isEqualTo("0.0.0.0");
  }

  @Test
  void hashesAPassword() {
    String line = output("serve --hash-password ann", "hunter2\n", 0);
    assertThat(
            LoginAuthenticator.read(new Source("users", line))
                .accept("ann", "hunter2", "127.0.0.1"))
        .isTrue();
  }

  private String output(String arguments, String input, int status) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            printed,
            new PrintStream(printed, true, UTF_8),
            data,
            Map.of(),
            false);
    assertThat(Main.run(Splitter.on(' ').splitToList(arguments), console)).isEqualTo(status);
    return printed.toString(UTF_8);
  }
}
