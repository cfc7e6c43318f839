package dev.duroc.jdbc;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.session.Host;
import dev.duroc.session.SessionOptions;
import dev.duroc.session.Trust;
import java.io.OutputStream;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code jdbc:duroc:DIRECTORY}, and the properties that come with it. */
final class ConnectionUrl {
  static final String TRUSTED = "trusted";

  private static final Pattern REMOTE = Pattern.compile("(?i)https?://");

  /** For tools that have only a box for the URL. */
  private static final Pattern TRUST_SUFFIX = Pattern.compile("(?i)[;?]" + TRUSTED + "=(\\w*);?$");

  private ConnectionUrl() {}

  static SessionOptions options(String url, Properties properties) {
    String directory = url.substring(Driver.PREFIX.length()).strip();
    if (REMOTE.matcher(directory).lookingAt()) {
      throw Diagnostic.unsupported("connecting to a Duroc server")
          .fix("name a directory, as in `jdbc:duroc:/data/shop`")
          .toException();
    }
    Matcher suffix = TRUST_SUFFIX.matcher(directory);
    String trusted = "false";
    if (suffix.find()) {
      trusted = suffix.group(1);
      directory = directory.substring(0, suffix.start());
    }
    // The property has the last word, so that a program can confine a URL that it was handed.
    trusted =
        String.valueOf(properties.getOrDefault(TRUSTED, properties.getProperty(TRUSTED, trusted)));
    return SessionOptions.of(
        Host.ofThisProcess(OutputStream.nullOutputStream()),
        directory.isEmpty() ? null : directory,
        Boolean.parseBoolean(trusted) ? Trust.FULL : Trust.CONFINED);
  }
}
