package dev.duroc.runtime;

import java.time.Duration;
import java.util.Optional;

/**
 * How far a run has come. A stage is planned only when the one before it has ended, so nothing is
 * known of those that follow.
 *
 * @param stage the stage that is running, counted from 1
 * @param done the share of that stage that is done, from 0 to 1
 * @param elapsed how long that stage has run
 * @param bytes what all stages so far have read from files
 * @param rows the rows in those bytes, but for those that users' loaders read
 */
public record Progress(int stage, double done, Duration elapsed, long bytes, long rows) {
  /** How long the rest of the stage will take at its pace so far, once it has a pace. */
  public Optional<Duration> left() {
    return done <= 0 || done >= 1
        ? Optional.empty()
        : Optional.of(Duration.ofMillis((long) (elapsed.toMillis() * (1 - done) / done)));
  }
}
