package dev.duroc.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the JDBC example in a JVM that has the driver's one jar, and nothing else. */
class DriverJarIT {
  @Test
  void listsTablesAndRunsBothLanguagesAndPrintsNothingOfItsOwn() throws Exception {
    String classPath = Build.DRIVER + File.pathSeparator + "target/classes";
    String command = "java -cp '" + classPath + "' " + FarmReport.class.getName() + " farm";
    assertThat(Build.shell(Path.of("."), command))
        .isEqualTo(
            """
            table meals
            table pens
            table pigs
            Damson weighs 121.0 kg
            Acorn weighs 112.5 kg
            Bramble weighs 104.0 kg
            apples was served 2 times
            barley was served 11 times
            turnips was served 5 times
            whey was served 2 times
            """);
  }
}
