package dev.duroc.play;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who the server answers, and what it lets them do. */
class PlaygroundTest {
  @TempDir static Path folder;
  private static Playground playground;

  @BeforeAll
  static void start() throws IOException {
    Files.writeString(folder.resolve("secret.csv"), "word\nswordfish\n");
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(data.resolve("t.csv"), "n\n42\n");
    HostProcess host = HostProcess.ofThisProcess(OutputStream.nullOutputStream());
    playground = new Playground(host, SessionOptions.of(host, data.toString(), TrustLevel.FULL), 0);
  }

  @AfterAll
  static void stop() throws IOException {
    playground.close();
  }

  @Test
  void itAnswersOnlyItsOwnPageWithItsToken() throws IOException {
    Map<String, String> query = Map.of("folder", "given", "text", "SELECT n FROM t");

    assertThat(post("run", query, Map.of())).startsWith("HTTP/1.1 200").contains("[[\"42\"]]");
    assertThat(post("run", query, Map.of("Authorization", "Bearer x"))).startsWith("HTTP/1.1 401");
    assertThat(post("run", query, Map.of("Host", "elsewhere.test"))).startsWith("HTTP/1.1 403");
    assertThat(post("run", query, Map.of("Origin", "http://elsewhere.test")))
        .startsWith("HTTP/1.1 403");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM '../secret.csv'",
        "cat ../secret.csv",
        "sh cat ../secret.csv",
        "DELETE FROM t",
        "a = LOAD 't.csv'; STORE a INTO 'out';"
      })
  void itIsConfinedAndReadOnly(String text) throws IOException {
    for (String action : List.of("run", "from-pig", "from-sql", "illustrate")) {
      assertThat(post(action, Map.of("folder", "given", "text", text), Map.of()))
          .doesNotContain("swordfish", "internal error");
    }
    assertThat(post("run", Map.of("folder", "given", "text", text), Map.of()))
        .contains("\"severity\":\"error\"");
    assertThat(folder.resolve("data").toFile().list()).containsExactly("t.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../x.csv", "schema.sql", "PIGS.tsv", ".hidden.csv", "a.pig"})
  void aDroppedFileNeedsAPlainNewName(String name) throws IOException {
    assertThat(post("upload", Map.of("name", name, "content", "YQ=="), Map.of()))
        .contains("a table cannot be made");
  }

  @Test
  void eachExerciseAcceptsItsOwnSolution() throws IOException {
    List<Exercise> exercises =
        Exercise.in(Files.readString(Path.of("../examples/homework/exercises.sql")));
    for (int i = 0; i < exercises.size(); i++) {
      assertThat(
              post(
                  "check",
                  Map.of("exercise", "" + i, "text", exercises.get(i).solution()),
                  Map.of()))
          .contains("\"same\":true");
    }
  }

  /** By hand, because Java's client will not send a Host of one's choosing. */
  private static String post(
      String action, Map<String, String> request, Map<String, String> changed) throws IOException {
    URI address = playground.address();
    byte[] body = new ObjectMapper().writeValueAsBytes(request);
    Map<String, String> headers =
        new HashMap<>(Map.of("Connection", "close", "Content-Length", "" + body.length));
    headers.put("Host", address.getAuthority());
    headers.put("Authorization", address.getFragment().replace("token=", "Bearer "));
    headers.putAll(changed);
    StringBuilder head = new StringBuilder("POST /api/" + action + " HTTP/1.1\r\n");
    headers.forEach((name, value) -> head.append(name + ": " + value + "\r\n"));
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.getOutputStream().write((head + "\r\n").getBytes(UTF_8));
      socket.getOutputStream().write(body);
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
