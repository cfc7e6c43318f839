package dev.duroc.server;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * How much a server takes on.
 *
 * @param queries how many statements may run, or have unread rows, at once
 * @param queryMemory the bytes that each of them may use before it spills to disk
 * @param queueTime how long one more waits for its turn before it is refused
 * @param queryTime how long a statement may keep its turn, running or being read
 * @param idleTime how long a connection keeps its session without being used
 */
public record ServerLimits(
    int connections,
    int queries,
    long queryMemory,
    int requestBytes,
    Duration queueTime,
    Duration queryTime,
    Duration idleTime) {
  public static final int CONNECTIONS = 1000;
  public static final int QUERIES = 16;
  public static final int REQUEST_MEGABYTES = 16;
  public static final int QUERY_SECONDS = 3600;
  public static final int IDLE_SECONDS = 3600;
  public static final Duration QUEUE_TIME = Duration.ofMinutes(1);

  /** The queries share half of the heap. */
  public static long memoryForEachOf(int queries) {
    return Runtime.getRuntime().maxMemory() / 2 / queries;
  }

  /** How long a result keeps its turn without being read. Less, if others are waiting for one. */
  Duration unreadTime(boolean othersWait) {
    return Comparators.min(idleTime, othersWait ? queueTime.dividedBy(2) : Duration.ofMinutes(10));
  }
}
