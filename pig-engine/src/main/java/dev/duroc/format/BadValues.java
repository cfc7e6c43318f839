package dev.duroc.format;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.row.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gathers the fields that Pig's loaders turned into null, to give one warning for each column. Safe
 * to use from several threads.
 */
public final class BadValues {
  private static final int EXAMPLES = 3;

  private final Map<ScanSpec.Column, Tally> tallies = new LinkedHashMap<>();
  private final List<Diagnostic> settled = new ArrayList<>();

  private static final class Tally {
    final TreeMap<FilePosition, String> first = new TreeMap<>(FilePosition.IN_ORDER);
    long count;
  }

  synchronized void add(ScanSpec.Column column, FilePosition position, Slice value) {
    Tally tally = tallies.computeIfAbsent(column, unused -> new Tally());
    tally.count++;
    if (tally.first.size() < EXAMPLES || tally.first.higherKey(position) != null) {
      tally.first.put(position, quote(value));
      if (tally.first.size() > EXAMPLES) {
        tally.first.pollLastEntry();
      }
    }
  }

  /** Adds a warning about a SQL table's file. */
  public synchronized void warn(Diagnostic warning) {
    if (!settled.contains(warning)) {
      settled.add(warning);
    }
  }

  /** Works out the lines of all that has been added, after which its files may go. */
  public synchronized void settle(ScanContext context) {
    tallies.forEach((column, tally) -> settled.add(warning(column, tally, context)));
    tallies.clear();
  }

  /** The warnings for all that has been added since the last call. */
  public synchronized List<Diagnostic> takeWarnings(ScanContext context) {
    settle(context);
    List<Diagnostic> warnings = List.copyOf(settled);
    settled.clear();
    return warnings;
  }

  static String quote(Slice value) {
    return "`" + Ascii.truncate(value.toString(), 40, "...") + "`";
  }

  private static Diagnostic warning(ScanSpec.Column column, Tally tally, ScanContext context) {
    String values = tally.count == 1 ? "1 value" : tally.count + " values";
    String type = column.source().parser().typeName();
    return Diagnostic.warning(
            "%s of `%s` did not fit the type %s and became null"
                .formatted(values, column.name(), type))
        .at(column.source().span())
        .because(
            tally.first.entrySet().stream()
                .map(example -> example.getKey().describe(context) + " " + example.getValue())
                .collect(joining(", ", "", tally.count > EXAMPLES ? ", and more" : "")))
        .fix("load it as chararray to see the values as they are written");
  }
}
