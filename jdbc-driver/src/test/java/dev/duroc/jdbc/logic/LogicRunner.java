package dev.duroc.jdbc.logic;

import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.hydromatic.sqllogictest.ISqlTestOperation;
import net.hydromatic.sqllogictest.SltSqlStatement;
import net.hydromatic.sqllogictest.SqlTestQuery;
import net.hydromatic.sqllogictest.TestStatistics;
import net.hydromatic.sqllogictest.executors.JdbcExecutor;

/** Runs scripts through the driver, each on a connection of its own. The suite judges the rows. */
final class LogicRunner extends JdbcExecutor {
  /** A query that failed, or a statement that did not do what it should. */
  record Failure(String file, boolean query, String why, String sql) {
    @Override
    public String toString() {
      return String.join(
          "\t", file, query ? "query" : "statement", why, sql.replaceAll("\\s+", " "));
    }
  }

  LogicRunner() {
    super(LogicScript.OPTIONS, "jdbc:duroc:", "", "");
  }

  List<Failure> run(LogicScript script) throws SQLException, NoSuchAlgorithmException {
    List<Failure> failures = new ArrayList<>();
    establishConnection();
    try (Statement statement = getConnection().createStatement()) {
      for (ISqlTestOperation step : script.steps()) {
        if (step instanceof SqlTestQuery query) {
          check(query, statement)
              .ifPresent(
                  why -> failures.add(new Failure(script.file(), true, why, query.getQuery())));
        } else if (step instanceof SltSqlStatement change) {
          check(change, statement)
              .ifPresent(
                  why -> failures.add(new Failure(script.file(), false, why, change.statement)));
        }
      }
    } finally {
      closeConnection();
    }
    return failures;
  }

  private Optional<String> check(SqlTestQuery query, Statement statement)
      throws NoSuchAlgorithmException {
    TestStatistics verdict = new TestStatistics(false, 0);
    try (ResultSet rows = statement.executeQuery(query.getQuery())) {
      validate(query, rows, query.outputDescription, verdict);
      return verdict.getPassedTestCount() == 1 ? Optional.empty() : Optional.of("other rows");
    } catch (SQLException e) {
      return Optional.of(summary(e));
    }
  }

  private static Optional<String> check(SltSqlStatement change, Statement statement) {
    try {
      statement.execute(change.statement);
      return change.shouldPass ? Optional.empty() : Optional.of("no error");
    } catch (SQLException e) {
      return change.shouldPass ? Optional.of(summary(e)) : Optional.empty();
    }
  }

  private static String summary(SQLException error) {
    return error.getSQLState() + " " + error.getMessage().lines().findFirst().orElse("");
  }
}
