package dev.duroc.translate.sql.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Set;
import java.util.TreeSet;

/** Gives out names that differ from each other in more than their case. */
final class SqlNameAllocator {
  private final Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  SqlNameAllocator copy() {
    SqlNameAllocator copy = new SqlNameAllocator();
    copy.taken.addAll(taken);
    return copy;
  }

  /** The name that is wished for, with a number after it if it is taken. */
  @CanIgnoreReturnValue
  String take(String wish) {
    String name = wish;
    for (int number = 2; !taken.add(name); number++) {
      name = wish + "_" + number;
    }
    return name;
  }
}
