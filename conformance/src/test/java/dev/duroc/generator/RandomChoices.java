package dev.duroc.generator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The random choices and fresh names of one script. A seed gives the same ones on every JVM. */
final class RandomChoices {
  private final Random random;
  private int names;

  RandomChoices(long seed) {
    // Neighbouring seeds start alike unless they are spread.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  <T> T pick(List<T> choices) {
    if (choices.isEmpty()) {
      throw new NothingFits();
    }
    return choices.get(random.nextInt(choices.size()));
  }

  String either(String... choices) {
    return pick(List.of(choices));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }

  /** At least one of the items, each once. */
  <T> List<T> some(List<T> items, int most) {
    if (items.isEmpty()) {
      throw new NothingFits();
    }
    return shuffled(items).subList(0, between(1, Math.min(most, items.size())));
  }

  <T> List<T> several(int least, int most, Supplier<T> item) {
    return Stream.generate(item).limit(between(least, most)).toList();
  }

  /** Tries again until the choices made fit what is at hand. */
  <T> T retrying(Supplier<T> attempt) {
    for (int tries = 0; tries < 30; tries++) {
      try {
        return attempt.get();
      } catch (NothingFits e) {
        // The next try makes other choices.
      }
    }
    throw new NothingFits();
  }

  void require(boolean fits) {
    if (!fits) {
      throw new NothingFits();
    }
  }

  String name(String prefix) {
    return prefix + ++names;
  }

  private static final class NothingFits extends RuntimeException {
    private static final long serialVersionUID = 1;

    NothingFits() {
      super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
  }
}
