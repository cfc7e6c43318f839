package dev.duroc.spark.driver;

import dev.duroc.runtime.Job;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A stage whose output the driver reads. Its tasks run in waves, as the reader reaches them, and
 * output that would not fit in the driver stays on the executors' disks.
 */
final class ResultJob implements Job {
  private static final long FETCH_BYTES = 32 << 20;

  private final StageLauncher launcher;
  private final int waveSize;
  private final Deque<StageLauncher.Outcome> unread = new ArrayDeque<>();
  private final Deque<byte[]> chunks = new ArrayDeque<>();
  private int tasksRun;

  /** The task whose chunks are being read, and how many of them have been fetched. */
  private StageLauncher.@Nullable Outcome current;

  private int fetched;

  ResultJob(StageLauncher launcher, int waveSize) {
    this.launcher = launcher;
    this.waveSize = waveSize;
  }

  @Override
  public byte @Nullable [] nextChunk() {
    while (chunks.isEmpty()) {
      if (current != null && fetched < current.result().pages()) {
        chunks.addAll(launcher.morePages(current.task(), fetched, FETCH_BYTES));
        fetched += chunks.size();
      } else if (!unread.isEmpty()) {
        current = unread.remove();
        chunks.addAll(current.pages());
        fetched = chunks.size();
      } else if (tasksRun < launcher.stageRdd().size()) {
        unread.addAll(launcher.run(tasksRun, waveSize, FETCH_BYTES / waveSize));
        tasksRun += unread.size();
      } else {
        return null;
      }
    }
    return chunks.remove();
  }

  @Override
  public void close() {
    launcher.release();
  }
}
