package dev.duroc.jdbc;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import java.sql.DriverPropertyInfo;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The connection properties that the driver recognises. Tools pass many others, which are ignored.
 */
enum ConnectionProperty {
  USER("user", "", "The user's name on a server."),
  PASSWORD("password", "", "The password for a server."),
  TRUSTED("trusted", "false", "Whether statements may leave the data directory and run code."),
  READ_ONLY("readOnly", "false", "Whether to refuse every statement that writes to the directory."),
  DIALECT("dialect", "", "The SQL to read: postgresql, mysql, sqlite, oracle, sqlserver or hive."),
  METASTORE("metastore", "", "A Hive metastore for an embedded connection, as thrift://HOST:PORT."),
  LOGIN_TIMEOUT("loginTimeout", "0", "The seconds to wait for a server when connecting; 0 is 20."),
  TRUSTSTORE(
      "truststore", "", "A file of the certificates to trust for https, in place of Java's."),
  TRUSTSTORE_PASSWORD("truststore_password", "", "The password of that file.");

  final String key;
  final String defaultValue;
  private final String description;

  ConnectionProperty(String key, String defaultValue, String description) {
    this.key = key;
    this.defaultValue = defaultValue;
    this.description = description;
  }

  DriverPropertyInfo describe(Properties given) {
    DriverPropertyInfo info = new DriverPropertyInfo(key, given.getProperty(key, defaultValue));
    info.description = description;
    if (defaultValue.equals("false")) {
      info.choices = new String[] {"false", "true"};
    }
    return info;
  }

  /**
   * Refuses a name that is nearly that of a property which limits the connection or changes its
   * results.
   */
  static void refuseMisspelling(String name) {
    List<String> keys =
        Stream.of(READ_ONLY, DIALECT, METASTORE).map(property -> property.key).toList();
    SpellingSuggester.closest(name, keys)
        .filter(key -> !key.equalsIgnoreCase(name))
        .ifPresent(
            key -> {
              throw Diagnostic.error(ErrorCode.BAD_VALUE, "there is no property `" + name + "`")
                  .fix("did you mean `" + key + "`?")
                  .toException();
            });
  }
}
