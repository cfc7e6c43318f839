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
   * The property under which Java code may pass an open {@code Session}. The connection then uses
   * that one, whatever the URL and the other properties say, and leaves it open.
   */
  public static final String SESSION = "session";

  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** In a class of its own, so that it is loaded on first use. */
  private static final class Real {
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
    return acceptsURL(url) ? Real.DRIVER.connect(url, given) : null;
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties given)
      throws SQLException {
    return Real.DRIVER.getPropertyInfo(url, given);
  }

  @Override
  public int getMajorVersion() {
    return Real.DRIVER.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return Real.DRIVER.getMinorVersion();
  }

  /** Compliance would need transactions. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("the driver logs nothing");
  }
}
