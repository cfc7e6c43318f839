package dev.duroc.jdbc.meta;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * Posts one connection's requests to a server. Unlike Avatica's own client it never retries, which
 * could run a statement twice, and it never follows a redirect with the password.
 */
public final class HttpTransport {
  private static final int MAX_SOCKETS = 64;

  private final URI server;
  private final String authorization;
  private final CloseableHttpClient client;

  public HttpTransport(
      URI server, String user, String password, SSLContext tls, Duration connectTimeout) {
    this.server = server;
    authorization =
        "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    client =
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setTlsSocketStrategy(new DefaultClientTlsStrategy(tls))
                    .setMaxConnTotal(MAX_SOCKETS)
                    .setMaxConnPerRoute(MAX_SOCKETS)
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(Timeout.of(connectTimeout))
                            .setSocketTimeout(Timeout.of(connectTimeout))
                            .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                            .build())
                    .build())
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableContentCompression()
            .build();
  }

  URI server() {
    return server;
  }

  /** Posts a request, and fails once the server has been silent for {@code timeout}. */
  byte[] post(byte[] request, Map<String, String> headers, Duration timeout) throws IOException {
    HttpPost post = new HttpPost(server);
    post.setConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(timeout))
            .setAuthenticationEnabled(false)
            .setProtocolUpgradeEnabled(false)
            .build());
    post.setHeader(HttpHeaders.AUTHORIZATION, authorization);
    headers.forEach(post::setHeader);
    post.setEntity(new ByteArrayEntity(request, ContentType.APPLICATION_OCTET_STREAM));
    return client.execute(
        post,
        response -> {
          int status = response.getCode();
          if (status == HttpStatus.SC_UNAUTHORIZED) {
            throw SqlExceptions.unchecked(
                SqlExceptions.BAD_PASSWORD, "the user name or the password is wrong");
          } else if (response.getEntity() == null
              || !ContentType.APPLICATION_OCTET_STREAM
                  .getMimeType()
                  .equals(response.getEntity().getContentType())) {
            throw new IOException("the answer, HTTP " + status + ", is not a Duroc server's");
          }
          return EntityUtils.toByteArray(response.getEntity());
        });
  }

  void close() {
    client.close(CloseMode.IMMEDIATE);
  }
}
