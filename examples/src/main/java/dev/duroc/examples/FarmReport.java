package dev.duroc.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Lists the farm's tables, then runs one query in SQL and one in Pig Latin. */
public final class FarmReport {
  private FarmReport() {}

  /** Takes the directory of the farm's files: a local path or an {@code hdfs://} URI. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection farm = DriverManager.getConnection("jdbc:duroc:" + arguments[0])) {
      listTables(farm);
      listPigsOver(100, farm);
      countMeals(farm);
    }
  }

  private static void listTables(Connection farm) throws SQLException {
    try (ResultSet tables = farm.getMetaData().getTables(null, null, "%", null)) {
      while (tables.next()) {
        System.out.println("table " + tables.getString("TABLE_NAME"));
      }
    }
  }

  private static void listPigsOver(int kilos, Connection farm) throws SQLException {
    try (PreparedStatement query =
        farm.prepareStatement("SELECT name, kilos FROM pigs WHERE kilos > ? ORDER BY kilos DESC")) {
      query.setInt(1, kilos);
      ResultSet pigs = query.executeQuery();
      while (pigs.next()) {
        System.out.println(
            pigs.getString("name") + " weighs " + pigs.getBigDecimal("kilos") + " kg");
      }
    }
  }

  private static void countMeals(Connection farm) throws SQLException {
    try (Statement statement = farm.createStatement()) {
      ResultSet foods =
          statement.executeQuery(
              """
              meals = LOAD 'meals.tsv' AS (pig:int, day:chararray, food:chararray, grams:int);
              by_food = GROUP meals BY food;
              counts = FOREACH by_food GENERATE group AS food, COUNT(meals) AS meals;
              sorted = ORDER counts BY food;
              DUMP sorted;
              """);
      while (foods.next()) {
        System.out.println(
            foods.getString("food") + " was served " + foods.getLong("meals") + " times");
      }
    }
  }
}
