package dev.duroc.spark.driver;

import dev.duroc.runtime.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose output the driver reads. Its tasks run a wave at a time, as the reader gets to
 * them, and what would not fit the driver waits on the executors' disks.
 */
final class ResultJob implements Job {
  private static final long BYTES_AT_ONCE = 32 << 20;

  private final StageLauncher launch;
  private final int waveSize;
  private final Deque<StageLauncher.Outcome> unread = new ArrayDeque<>();
  private final Deque<byte[]> chunks = new ArrayDeque<>();
  private int tasksRun;

  /** The task whose chunks are being read, and how many of them have come. */
  private StageLauncher.@Nullable Outcome current;

  private int fetched;

  ResultJob(StageLauncher launch, int waveSize) {
    this.launch = launch;
    this.waveSize = waveSize;
  }

  @Override
  public byte @Nullable [] nextChunk() {
    while (chunks.isEmpty()) {
      if (current != null && fetched < current.result().pages()) {
        chunks.addAll(launch.morePages(current.task(), fetched, BYTES_AT_ONCE));
        fetched += chunks.size();
      } else if (!unread.isEmpty()) {
        current = unread.remove();
        chunks.addAll(current.pages());
        fetched = chunks.size();
      } else if (tasksRun < launch.stageRdd().size()) {
        unread.addAll(launch.run(tasksRun, waveSize, BYTES_AT_ONCE / waveSize));
        tasksRun += unread.size();
      } else {
        return null;
      }
    }
    return chunks.remove();
  }

  @Override
  public void close() {
    launch.release();
  }
}
