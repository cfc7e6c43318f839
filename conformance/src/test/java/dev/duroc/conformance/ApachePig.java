package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Apache Pig from Maven Central, in a process of its own. */
final class ApachePig {
  private static final Path SOURCES = Path.of("src/test/differential").toAbsolutePath();

  /** Pig keeps something of every job, so a JVM is given only so many. */
  private static final int SCRIPTS_TO_A_JVM = 500;

  private ApachePig() {}

  /** Leaves pig.out or pig.error beside each folder's script.pig, unless one is already there. */
  static void run(List<Path> folders, Path scratch) throws IOException, InterruptedException {
    if (waiting(folders).isEmpty()) {
      return;
    }
    String classPath = build(scratch);
    for (List<String> batch = waiting(folders); !batch.isEmpty(); batch = waiting(folders)) {
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-XX:+UseSerialGC",
                  "--add-opens=java.base/java.util=ALL-UNNAMED",
                  "-Dfile.encoding=UTF-8",
                  "-Duser.timezone=UTC",
                  "-cp",
                  classPath,
                  "RunOnPig"));
      command.addAll(batch);
      execute(command, scratch);
    }
  }

  private static List<String> waiting(List<Path> folders) {
    return folders.stream()
        .filter(folder -> Files.notExists(folder.resolve("pig.out")))
        .filter(folder -> Files.notExists(folder.resolve("pig.error")))
        .limit(SCRIPTS_TO_A_JVM)
        .map(Path::toString)
        .toList();
  }

  private static String build(Path scratch) throws IOException, InterruptedException {
    Path listed = scratch.resolve("class-path");
    String pom = SOURCES.resolve("pom.xml").toString();
    execute(
        List.of(
            "mvn",
            "-B",
            "-q",
            "-f",
            pom,
            "dependency:build-classpath",
            "-Dmdep.outputFile=" + listed),
        scratch);
    String jars = Files.readString(listed).strip();
    String classes = scratch.resolve("classes").toString();
    String source = SOURCES.resolve("RunOnPig.java").toString();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-cp", jars, "-d", classes, source);
    assertThat(status).as("the status of javac").isZero();
    return String.join(File.pathSeparator, classes, SOURCES.resolve("conf").toString(), jars);
  }

  private static void execute(List<String> command, Path scratch)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(scratch, "process", ".log");
    Process process =
        new ProcessBuilder(command)
            .directory(Files.createTempDirectory(scratch, "work").toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      int status = process.waitFor();
      assertThat(status).as("%s said: %s", command.get(0), Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
