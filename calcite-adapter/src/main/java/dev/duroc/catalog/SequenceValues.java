package dev.duroc.catalog;

import dev.duroc.diagnostic.Diagnostic;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The last number that one session took from each sequence. A rollback does not change it. */
public final class SequenceValues {
  private record Name(String schema, String sequence) {
    Name {
      sequence = sequence.toLowerCase(Locale.ROOT);
    }
  }

  private final Map<Name, Long> last = new HashMap<>();

  /** The sequences that the running statement has used, and whether it took from or read each. */
  private @Nullable Map<Name, Boolean> used;

  /** Returns the action that records each number that is taken from a sequence. */
  public LongConsumer recorder(String schema, String sequence) {
    Name name = new Name(schema, sequence);
    return number -> {
      use(name, /* takes= */ true);
      last.put(name, number);
    };
  }

  public Optional<Long> read(String schema, String sequence) {
    Name name = new Name(schema, sequence);
    use(name, /* takes= */ false);
    return Optional.ofNullable(last.get(name));
  }

  public boolean isEmpty() {
    return last.isEmpty();
  }

  public void forget(String schema, String sequence) {
    last.remove(new Name(schema, sequence));
  }

  /** Runs a statement that may take numbers. It cannot also read one, which is bound only once. */
  public <T> T during(Supplier<T> statement) {
    used = new HashMap<>();
    try {
      return statement.get();
    } finally {
      used = null;
    }
  }

  private void use(Name name, boolean takes) {
    if (used != null && used.computeIfAbsent(name, unused -> takes) != takes) {
      throw Diagnostic.unsupported(
              "CURRVAL of a sequence from which the same statement takes numbers")
          .fix("use RETURNING, or a statement of its own")
          .toException();
    }
  }
}
