package dev.duroc.examples;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every library in the tarballs and in the driver's jar comes with its licence. */
class LicensesIT {
  /** A line of THIRD-PARTY.txt, whose groups are the group, the artifact and the version. */
  private static final Pattern ENTRY = Pattern.compile(".*\\(([\\w.-]+):([\\w.-]+):(\\S+) - .*");

  @TempDir static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    for (Path tarball : List.of(Build.DISTRIBUTION, Build.SPARK)) {
      assertThat(Build.shell(home, "tar -xzf '" + tarball + "' --strip-components=1")).isEmpty();
    }
  }

  @Test
  void inTheTarball() throws IOException {
    assertLicensed(librariesIn("lib"), home, "licenses");
  }

  @Test
  void inTheAdditionForSpark() throws IOException {
    assertLicensed(librariesIn("lib/spark/jars"), home, "licenses/spark");
  }

  @Test
  void inTheDriversJar() throws IOException {
    try (FileSystem driver = FileSystems.newFileSystem(Build.DRIVER)) {
      List<Path> bundled = new ArrayList<>();
      for (Path library : librariesIn("lib")) {
        try (ZipFile jar = new ZipFile(library.toFile())) {
          if (jar.stream()
              .map(ZipEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.endsWith("module-info.class"))
              .anyMatch(name -> Files.exists(driver.getPath("DUROC-INF", name)))) {
            bundled.add(library);
          }
        }
      }
      assertLicensed(bundled, driver.getPath("META-INF"), "licenses");
    }
  }

  /** The Apache licence is Duroc's own. Any other is copied from its jar, or stands in NOTICE. */
  private static void assertLicensed(List<Path> libraries, Path root, String folder)
      throws IOException {
    Path licenses = root.resolve(folder);
    assertThat(libraries).isNotEmpty();
    assertThat(Files.readString(root.resolve("LICENSE"))).contains("Apache License");
    String notice = Files.readString(root.resolve("NOTICE"));
    Map<String, MatchResult> entries =
        ENTRY
            .matcher(Files.readString(licenses.resolve("THIRD-PARTY.txt")))
            .results()
            .collect(toMap(LicensesIT::nameOf, entry -> entry, (one, same) -> one));
    for (Path library : libraries) {
      String name =
          library.getFileName().toString().replaceAll("(-(linux|osx)-\\w+|-nohive)?\\.jar$", "");
      List<String> parts =
          name.equals("janino-unsigned")
              ? entries.keySet().stream()
                  .filter(key -> key.matches("(janino|commons-compiler)-.*"))
                  .toList()
              : List.of(name);
      assertThat(entries).containsKeys(parts.toArray(String[]::new));
      for (String part : parts) {
        MatchResult entry = entries.get(part);
        if (!entry.group().matches(" *(\\([^)]*\\) )*\\([^)]*Apache.*")
            && !hasFiles(licenses.resolve(part + "-jar"))) {
          assertThat(notice).as(entry.group()).containsPattern("\n  " + entry.group(1) + "\\s");
        }
      }
    }
  }

  private static String nameOf(MatchResult entry) {
    return entry.group(2) + "-" + entry.group(3);
  }

  private static boolean hasFiles(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return false;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      return files.anyMatch(Files::isRegularFile);
    }
  }

  private static List<Path> librariesIn(String folder) throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(folder))) {
      return files
          .filter(file -> file.toString().endsWith(".jar"))
          .filter(file -> !file.toString().endsWith(Build.VERSION + ".jar"))
          .toList();
    }
  }
}
