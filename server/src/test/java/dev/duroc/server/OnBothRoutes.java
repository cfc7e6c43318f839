package dev.duroc.server;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test embedded, and again through a server. */
@ParameterizedClass
@EnumSource(Shop.Route.class)
abstract class OnBothRoutes {
  @Parameter Shop.Route route;
  Shop shop;
  Connection connection;

  @BeforeEach
  void connect(@TempDir Path data) throws Exception {
    shop = new Shop(data);
    connection = shop.connect(route);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
    shop.close();
  }

  List<String> run(String text) throws SQLException {
    return Shop.run(connection, text);
  }
}
