package dev.duroc.examples;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Uses stock Calcite to join the farm's files, which Duroc reads, with Java objects, which
 * Calcite's own adapter reads. Its argument is {@code examples/calcite/model.json}, which declares
 * both schemas.
 */
public final class VetVisits {
  private static final String QUERY =
      """
      SELECT p.name, v.reason
      FROM farm.pigs AS p JOIN vet.visits AS v ON v.pig = p.id
      WHERE p.breed = 'Duroc'
      ORDER BY p.name""";

  /** A row, whose public fields are its columns. */
  public static final class Visit {
    public final int pig;
    public final String reason;

    Visit(int pig, String reason) {
      this.pig = pig;
      this.reason = reason;
    }
  }

  /** A schema, whose public arrays are its tables. */
  public static final class Surgery {
    public final Visit[] visits = {
      new Visit(1, "a sore trotter"), new Visit(3, "sunburn"), new Visit(5, "a cough")
    };
  }

  private VetVisits() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection calcite =
            DriverManager.getConnection("jdbc:calcite:lex=JAVA;model=" + arguments[0]);
        Statement statement = calcite.createStatement();
        ResultSet visits = statement.executeQuery(QUERY)) {
      while (visits.next()) {
        System.out.println(visits.getString(1) + " had " + visits.getString(2));
      }
    }
  }
}
