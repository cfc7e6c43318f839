package dev.duroc.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.duroc.row.ByteArrayBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
  private static final int DISK = 10 << 20;
  private static final int PAGE = 64 << 10;

  @TempDir Path directory;
  private final List<SpillFile> files = new ArrayList<>();

  @AfterEach
  void closeFiles() {
    files.forEach(SpillFile::close);
  }

  @Test
  void eachGuestTakesAtMostHalfOfWhatIsFree() {
    for (int share : new int[] {DISK / 2, DISK / 4, DISK / 8}) {
      SpillFile file = onSmallDisk();
      assertThatThrownBy(() -> fill(new PageStore(new MemoryBudget(0, 1).ofTenant(0), file)))
          .hasMessageContaining("too much temporary disk");
      assertThat(file.size()).isCloseTo(share, within((long) PAGE));
    }
  }

  @Test
  void theOwnerOfTheMachineMayUseItAll() {
    SpillFile file = onSmallDisk();
    fill(new PageStore(new MemoryBudget(0, 1), file));
    assertThat(file.size()).isEqualTo(DISK);
  }

  private SpillFile onSmallDisk() {
    SpillFile file =
        new SpillFile(directory, () -> DISK - files.stream().mapToLong(SpillFile::size).sum());
    files.add(file);
    return file;
  }

  private static void fill(PageStore store) {
    ByteArrayBuilder buffer = new ByteArrayBuilder();
    for (int page = 0; page < DISK / PAGE; page++) {
      while (buffer.size() < PAGE) {
        buffer.putLong(0);
      }
      store.take(buffer);
    }
  }
}
