package dev.duroc.format;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers what a run finds amiss with its data, to give one warning for each place in the script.
 * Safe to use from several threads.
 */
public final class BadValues {
  private final Map<ScanSpec.Column, Misfits> misfits = new LinkedHashMap<>();
  private final Map<FileScan.Column, Long> excused = new HashMap<>();
  private final Map<Diagnostic, Boolean> suspicions = new LinkedHashMap<>();
  private final List<Diagnostic> settled = new ArrayList<>();

  synchronized void add(ScanSpec.Column column, Misfits found) {
    misfits.computeIfAbsent(column, unused -> new Misfits()).addAll(found);
  }

  /** Keeps quiet about the records that start up to an offset, whose cause is known. */
  synchronized void excuse(List<FileScan.Column> columns, long offset) {
    columns.forEach(column -> excused.put(column, offset));
  }

  synchronized long excusedUpTo(ScanSpec.Column column) {
    return excused.getOrDefault(column.source(), -1L);
  }

  /** Adds a warning that is given only if it {@code holds} for every task that raises it. */
  public synchronized void suspect(Diagnostic warning, boolean holds) {
    suspicions.merge(warning, holds, Boolean::logicalAnd);
  }

  /** Adds a warning about a file. */
  public synchronized void warn(Diagnostic warning) {
    if (!settled.contains(warning)) {
      settled.add(warning);
    }
  }

  /** Works out the lines of all that has been added, after which its files may go. */
  public synchronized void settle(ScanContext context) {
    misfits.forEach((column, found) -> settled.add(found.warning(column, context)));
    misfits.clear();
  }

  /** The warnings for all that has been added since the last call. */
  public synchronized List<Diagnostic> takeWarnings(ScanContext context) {
    settle(context);
    settled.addAll(Maps.filterValues(suspicions, holds -> holds).keySet());
    suspicions.clear();
    List<Diagnostic> warnings = List.copyOf(settled);
    settled.clear();
    return warnings;
  }

  static String quote(Object value) {
    return "`" + Ascii.truncate(value.toString(), 40, "...") + "`";
  }
}
