package dev.duroc.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits for another process. */
final class Polling {
  private Polling() {}

  static void until(BooleanSupplier condition) throws InterruptedException {
    until(condition, Duration.ofMinutes(3));
  }

  static void until(BooleanSupplier condition, Duration limit) throws InterruptedException {
    Instant deadline = Instant.now().plus(limit);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("the end of a wait").isBefore(deadline);
      Thread.sleep(50);
    }
  }
}
