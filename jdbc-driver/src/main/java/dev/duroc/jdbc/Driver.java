package dev.duroc.jdbc;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.duroc.session.Version;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.AvaticaFactory;
import org.apache.calcite.avatica.DriverVersion;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.UnregisteredDriver;
import org.jspecify.annotations.Nullable;

/** Connects to {@code jdbc:duroc:DIRECTORY}, with the engine in the caller's process. */
public final class Driver extends UnregisteredDriver {
  public static final String PREFIX = "jdbc:duroc:";

  /**
   * The property under which Java code may pass an open {@code Session}. The connection then uses
   * that one, whatever the URL and the other properties say, and leaves it open.
   */
  public static final String SESSION = "session";

  static {
    new Driver().register();
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    // Avatica would read the directory as a list of its own properties.
    return factory.newConnection(this, factory, url, requireNonNullElse(given, new Properties()));
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given) {
    String value = given == null ? "false" : given.getProperty(ConnectionUrl.TRUSTED, "false");
    DriverPropertyInfo trusted = new DriverPropertyInfo(ConnectionUrl.TRUSTED, value);
    trusted.description = "Whether statements may leave the data directory and run commands.";
    trusted.choices = new String[] {"false", "true"};
    return new DriverPropertyInfo[] {trusted};
  }

  @Override
  public Meta createMeta(AvaticaConnection connection) {
    return new DurocMeta((DurocConnection) connection);
  }

  @Override
  protected AvaticaFactory createFactory() {
    return new DurocFactory();
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    List<String> parts = Splitter.on('.').splitToList(Version.NUMBER);
    int major = Integer.parseInt(parts.get(0));
    int minor = Integer.parseInt(parts.get(1));
    return new DriverVersion(
        "Duroc JDBC Driver",
        Version.NUMBER,
        "Duroc",
        Version.NUMBER,
        false,
        major,
        minor,
        major,
        minor);
  }
}
