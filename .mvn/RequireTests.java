import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fails unless each name in {@code -Dtest} matches a test in some module. Surefire looks at one
 * module at a time, so it cannot tell a misspelt name from a test that is elsewhere.
 */
final class RequireTests {
  public static void main(String[] arguments) throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.walk(Path.of(""))) {
      sources = files.filter(RequireTests::isTestSource).toList();
    }
    for (String name : arguments[0].split("\\s*,\\s*")) {
      if (!name.startsWith("!") && !name.startsWith("%regex") && !matchesAny(name, sources)) {
        System.err.println("error: no test matches `" + name + "`");
        System.exit(1);
      }
    }
  }

  private static boolean isTestSource(Path file) {
    return file.toString().replace('\\', '/').matches("[^/]+/src/test/java/.*\\.java");
  }

  /** A name is {@code Class} or {@code Class#method+method}, and may have wildcards. */
  private static boolean matchesAny(String name, List<Path> sources) throws IOException {
    String[] parts = name.split("[#+]");
    String type = parts[0].replaceFirst("\\.java$|\\$.*", "").replaceFirst(".*[./]", "");
    for (Path source : sources) {
      if (source.getFileName().toString().matches(regex(type.isEmpty() ? "*" : type) + "\\.java")) {
        String text = Files.readString(source);
        if (Stream.of(parts).skip(1).allMatch(method -> declares(text, method))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean declares(String source, String method) {
    return Pattern.compile(" " + regex(method) + "\\(").matcher(source).find();
  }

  private static String regex(String glob) {
    return Pattern.quote(glob).replace("*", "\\E\\w*\\Q").replace("?", "\\E\\w\\Q");
  }
}
