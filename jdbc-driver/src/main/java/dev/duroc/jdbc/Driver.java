package dev.duroc.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Connects to {@code jdbc:duroc:DIRECTORY}, with the engine in the caller's process, or to a server
 * at {@code jdbc:duroc:http://HOST:PORT}. It loads nothing more until it is used.
 */
public final class Driver implements java.sql.Driver {
  public static final String PREFIX = "jdbc:duroc:";

  /**
   * The property in which Java code may pass an open {@code Session}. The connection then uses that
   * session, regardless of the URL and the other properties, and leaves it open.
   */
  public static final String SESSION = "session";

  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** A holder class, so that the real driver is loaded on first use. */
  private static final class Holder {
    static final java.sql.Driver DRIVER = IsolatedClassLoader.loadConnector();
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("there is no URL", "08001");
    }
    return url.startsWith(PREFIX);
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties given) throws SQLException {
    return acceptsURL(url) ? Holder.DRIVER.connect(url, given) : null;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given)
      throws SQLException {
    return Holder.DRIVER.getPropertyInfo(url, given);
  }

  @Override
  public int getMajorVersion() {
    return Holder.DRIVER.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return Holder.DRIVER.getMinorVersion();
  }

  /** Compliance would require transactions. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("the driver logs nothing");
  }
}
