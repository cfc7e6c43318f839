package dev.duroc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The tutorials' scripts, given to the shell a line at a time, print what Pig printed. */
class TypedTutorialsTest {
  @TestFactory
  Stream<DynamicTest> eachGivesWhatItGivesAsAScript(@TempDir Path scratch) throws IOException {
    return ConformanceTest.files("pig", 2, ".pig").stream()
        .filter(script -> script.getParent().endsWith("tutorial"))
        .map(PigCase::new)
        .map(c -> dynamicTest(c.name(), () -> check(c, Files.createTempDirectory(scratch, "c"))));
  }

  private static void check(PigCase tutorial, Path directory) throws IOException {
    assertThat(tutorial.problem(tutorial.type(directory))).as(tutorial.name()).isEmpty();
  }
}
