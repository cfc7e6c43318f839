package dev.duroc.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.storage.fs.FilePath;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class StagingNamesTest {
  @TempDir Path directory;

  @Test
  @EnabledOnOs(OS.LINUX)
  void anOutputClearsAwayOnlyWhatADeadProcessLeft() throws Exception {
    Process ended = new ProcessBuilder("true").start();
    ended.waitFor();
    String ours = StagingNames.newIn(FilePath.of(directory)).name();
    String abandoned =
        ours.substring(0, 31) + HexFormat.of().toHexDigits((int) ended.pid()) + ours.substring(39);
    String fromElsewhere = ".duroc-" + "0".repeat(24) + abandoned.substring(31);
    List<String> kept = List.of(ours, fromElsewhere, abandoned + "-old", ".duroc-lock");
    for (String name : kept) {
      Files.createDirectory(directory.resolve(name));
    }
    Files.createDirectories(directory.resolve(abandoned + "/inside"));

    try (Storage storage =
        new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted())) {
      storage.stage(FilePath.of(directory).child("out")).close();
    }

    assertThat(directory.toFile().list()).containsExactlyInAnyOrderElementsOf(kept);
  }
}
