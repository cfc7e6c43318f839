package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Compiles users' code into a jar, which is on no class path until a script registers it. */
public final class UserJar {
  public static final Path EXAMPLES = Path.of("src/test/conformance/udf-src").toAbsolutePath();

  /** Where the build puts the published jars that tests register. */
  public static final Path LIBRARIES = Path.of("target/registered").toAbsolutePath();

  private static final Map<Path, Path> JARS = new HashMap<>();

  private UserJar() {}

  /** The jar that conformance cases know as {@code udfs.jar}. */
  public static Path examples() {
    try {
      return of(EXAMPLES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The jar of the Java files below a folder. It is built once. */
  public static synchronized Path of(Path sources) throws IOException {
    if (!JARS.containsKey(sources)) {
      Path classes = Files.createTempDirectory(Path.of("target"), "user-jar").toAbsolutePath();
      Path jar = classes.resolveSibling(classes.getFileName() + ".jar");
      List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
      try (Stream<Path> files = Files.walk(sources)) {
        files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
      }
      run("javac", arguments);
      run("jar", List.of("cf", jar.toString(), "-C", classes.toString(), "."));
      JARS.put(sources, jar);
    }
    return JARS.get(sources);
  }

  private static void run(String tool, List<String> arguments) {
    StringWriter messages = new StringWriter();
    PrintWriter writer = new PrintWriter(messages);
    int status =
        ToolProvider.findFirst(tool)
            .orElseThrow()
            .run(writer, writer, arguments.toArray(String[]::new));
    assertThat(status).as(messages.toString()).isZero();
  }
}
