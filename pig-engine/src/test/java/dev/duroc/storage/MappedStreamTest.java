package dev.duroc.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MappedStreamTest {
  private static final int SIZE = (int) (2.5 * MappedStream.WINDOW_BYTES);

  @TempDir Path directory;

  @Test
  void aLargeFileReadsWholeFromAnyOffset() throws IOException {
    byte[] content = new byte[SIZE];
    new Random(10).nextBytes(content);
    Path file = Files.write(directory.resolve("large"), content);

    for (int offset : List.of(0, 12_345, SIZE - 1, SIZE)) {
      try (InputStream stream = new LocalStore().open(FilePath.of(file), offset)) {
        assertThat(
                Arrays.mismatch(stream.readAllBytes(), Arrays.copyOfRange(content, offset, SIZE)))
            .isEqualTo(-1);
      }
    }
  }

  @Test
  void aFileThatIsCutShortIsAnErrorAndNoCrash() throws IOException {
    Path file = Files.write(directory.resolve("large"), new byte[SIZE]);

    try (InputStream stream = new LocalStore().open(FilePath.of(file), 0)) {
      assertThat(stream.readNBytes(10)).hasSize(10);
      Files.write(file, new byte[100]);

      assertThatThrownBy(stream::readAllBytes)
          .hasMessage("the file became shorter while it was being read");
    }
  }
}
