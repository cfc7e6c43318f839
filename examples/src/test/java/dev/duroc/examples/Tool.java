package dev.duroc.examples;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;

/**
 * Uses the driver as a BI tool does, from a class loader of its own, and prints what it notices.
 */
final class Tool {
  private Tool() {}

  /** The arguments are the jar, the URL, and the statements to run. */
  public static void main(String[] arguments) throws Exception {
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    List<Object> settings = settings();
    URL[] jar = {Path.of(arguments[0]).toUri().toURL()};
    java.sql.Driver driver =
        ServiceLoader.load(java.sql.Driver.class, new URLClassLoader(jar))
            .findFirst()
            .orElseThrow();
    try (Connection connection = driver.connect(arguments[1], new Properties());
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(600);
      for (String text : List.of(arguments).subList(2, arguments.length)) {
        if (statement.execute(text) && statement.getResultSet().next()) {
          System.out.println(statement.getResultSet().getString(1));
        }
      }
    }
    if (!settings().equals(settings)) {
      System.out.println("changed: " + settings + " to " + settings());
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!threads.contains(thread)) {
        thread.join(500);
        System.out.print(thread.isAlive() ? "thread: " + thread.getName() + "\n" : "");
      }
    }
  }

  private static List<Object> settings() {
    return List.of(
        TimeZone.getDefault().getID(),
        Locale.getDefault(),
        new TreeMap<>(System.getProperties()),
        Thread.currentThread().getContextClassLoader(),
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(MemoryPoolMXBean::isUsageThresholdSupported)
            .map(MemoryPoolMXBean::getUsageThreshold)
            .toList());
  }
}
