import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * Runs a query once for each of some numbers, on one connection. Usage: {@code Warm URL QUERY N}.
 *
 * <p>The numbers from 0 to N - 1 take the place of {@code %d}, so that no two queries are the same.
 * For each it prints the wall seconds, the process's CPU seconds so far, and the values.
 */
public final class Warm {
  public static void main(String[] args) throws SQLException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    try (Connection connection = DriverManager.getConnection(args[0])) {
      for (int n = 0; n < Integer.parseInt(args[2]); n++) {
        StringBuilder values = new StringBuilder();
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement();
            ResultSet rows = statement.executeQuery(args[1].formatted(n))) {
          while (rows.next()) {
            values.append(' ').append(rows.getString(1)).append(' ').append(rows.getString(2));
          }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(seconds + " " + system.getProcessCpuTime() / 1e9 + values);
      }
    }
  }
}
