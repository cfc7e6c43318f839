package dev.duroc.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Calcite example as docs/calcite.md says to. */
class CalciteIT {
  @Test
  void joinsTheFarmWithAnotherAdaptersTable(@TempDir Path unpacked) throws Exception {
    assertThat(Build.shell(unpacked, "tar xzf '" + Build.DISTRIBUTION + "' --strip-components 1"))
        .isEmpty();
    assertThat(
            Build.shell(
                Build.ROOT,
                "java -cp '"
                    + unpacked
                    + "/lib/*:examples/target/classes' dev.duroc.examples.VetVisits examples/calcite/model.json"))
        .isEqualTo("Acorn had a sore trotter\nEmber had a cough\n");
  }
}
