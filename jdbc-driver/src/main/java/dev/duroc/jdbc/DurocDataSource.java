package dev.duroc.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A {@code DataSource} bean for connection pools and containers. Only the URL is required. */
public final class DurocDataSource implements DataSource {
  private final Properties properties = new Properties();
  private String url = "";
  private @Nullable PrintWriter logWriter;
  private int loginTimeout;

  public String getUrl() {
    return url;
  }

  public void setUrl(String url) {
    this.url = url;
  }

  public @Nullable String getUser() {
    return properties.getProperty("user");
  }

  public void setUser(String user) {
    properties.setProperty("user", user);
  }

  public void setPassword(String password) {
    properties.setProperty("password", password);
  }

  /** Sets whether statements may access files outside the data directory and run code. */
  public void setTrusted(boolean trusted) {
    properties.setProperty("trusted", Boolean.toString(trusted));
  }

  /** Sets whether to reject every statement that writes. */
  public void setReadOnly(boolean readOnly) {
    properties.setProperty("readOnly", Boolean.toString(readOnly));
  }

  @Override
  public Connection getConnection() throws SQLException {
    return getConnection(getUser(), properties.getProperty("password"));
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties given = new Properties();
    given.putAll(properties);
    if (user != null) {
      given.setProperty("user", user);
    }
    if (password != null) {
      given.setProperty("password", password);
    }
    given.setProperty("loginTimeout", Integer.toString(loginTimeout));
    Connection connection = new Driver().connect(url, given);
    if (connection == null) {
      throw new SQLException("the URL must start with `" + Driver.PREFIX + "`", "08001");
    }
    return connection;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return new Driver().getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw new SQLException("the data source does not wrap " + type.getName());
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
