package dev.duroc.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.UUID;

/** Speaks Avatica's JSON to a test's server, as a client in another language would. */
record Requests(URI server, String user, String password) {
  /** The status and the body. Single quotes in the request stand for double ones. */
  String post(String json, String... header) throws IOException {
    try (Socket socket = send(json, header)) {
      String response = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return response.substring(9, 13)
          + response.substring(response.indexOf("\r\n\r\n") + 4).strip();
    }
  }

  /** Sends a request, and leaves the response unread. */
  Socket send(String json, String... header) throws IOException {
    String login = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    byte[] body = json.replace('\'', '"').getBytes(UTF_8);
    List<String> lines = Lists.newArrayList("POST / HTTP/1.0", "Content-Length: " + body.length);
    lines.addAll(List.of(header));
    if (!password.isEmpty()) {
      lines.add("Authorization: Basic " + login);
    }
    Socket socket = new Socket(server.getHost(), server.getPort());
    socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    socket.getOutputStream().write(body);
    return socket;
  }

  /** Opens a connection with one statement, whose id is 0, and gives the connection's id. */
  String open() throws IOException {
    String id = UUID.randomUUID().toString();
    assertThat(post("{'request': 'openConnection', 'connectionId': '" + id + "'}"))
        .startsWith("200");
    assertThat(post("{'request': 'createStatement', 'connectionId': '" + id + "'}"))
        .startsWith("200");
    return id;
  }

  static String execute(String id, String sql) {
    return "{'request': 'prepareAndExecute', 'connectionId': '%s', 'statementId': 0, 'sql': '%s'}"
        .formatted(id, sql);
  }

  String health() throws IOException {
    HttpURLConnection get = (HttpURLConnection) server.resolve("/health").toURL().openConnection();
    try (InputStream body = get.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } finally {
      get.disconnect();
    }
  }
}
