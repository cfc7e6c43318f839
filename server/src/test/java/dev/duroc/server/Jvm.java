package dev.duroc.server;

import com.google.common.collect.Lists;
import java.util.List;

/** Starts a class of this build in a Java of its own. */
final class Jvm {
  private Jvm() {}

  static ProcessBuilder of(String heap, Class<?> main, String... arguments) {
    List<String> command =
        Lists.newArrayList(
            System.getProperty("java.home") + "/bin/java",
            "-Xmx" + heap,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
