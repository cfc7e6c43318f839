package dev.duroc.format;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.storage.fs.InputFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Collects the data problems that an execution finds, to report one warning for each location in
 * the script. Thread-safe.
 */
@SuppressWarnings("serial") // The maps and lists are serialisable JDK classes.
public final class BadValueCollector implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<ScanSpec.Column, ConversionFailures> failures = new LinkedHashMap<>();
  private final Map<ScanSpec.Column, ConversionFailures> firstLineFailures = new LinkedHashMap<>();

  /** The first lines of the first file of each LOAD, keyed by the LOAD's first column. */
  private final Map<FileScan.Column, FirstLines> firstLinesByLoad = new HashMap<>();

  private final Map<Diagnostic, Boolean> tentativeWarnings = new LinkedHashMap<>();
  private final List<Diagnostic> confirmedWarnings = new ArrayList<>();

  synchronized void add(ScanSpec.Column column, ConversionFailures found) {
    failures.computeIfAbsent(column, unused -> new ConversionFailures()).addAll(found);
  }

  synchronized void addFromFirstLine(ScanSpec.Column column, ConversionFailures found) {
    firstLineFailures.computeIfAbsent(column, unused -> new ConversionFailures()).addAll(found);
  }

  synchronized void recordFirstLines(
      FileScan.Column load, String file, Supplier<FirstLines> firstLines) {
    FirstLines kept = firstLinesByLoad.get(load);
    if (kept == null || file.compareTo(kept.file()) < 0) {
      firstLinesByLoad.put(load, firstLines.get());
    }
  }

  synchronized Optional<FirstLines> firstLinesOf(FileScan scan) {
    return Optional.ofNullable(firstLinesByLoad.get(scan.columns().get(0)));
  }

  /**
   * Discards the conversion failures on the first line of each of a scan's files, once their cause
   * is known.
   */
  synchronized void discardFirstLineFailures(FileScan scan) {
    firstLineFailures.keySet().removeIf(column -> scan.columns().contains(column.source()));
  }

  /** Discards all of a scan's conversion failures, once their cause is known. */
  synchronized void discardFailures(FileScan scan) {
    discardFirstLineFailures(scan);
    failures.keySet().removeIf(column -> scan.columns().contains(column.source()));
  }

  /** Adds a warning that is reported only if {@code holds} is true in every task that adds it. */
  public synchronized void warnTentatively(Diagnostic warning, boolean holds) {
    tentativeWarnings.merge(warning, holds, Boolean::logicalAnd);
  }

  /** Adds a warning about a file. */
  public synchronized void warn(Diagnostic warning) {
    if (!confirmedWarnings.contains(warning)) {
      confirmedWarnings.add(warning);
    }
  }

  /**
   * Computes the line numbers of the failures found in a file, so that the file can then be
   * deleted.
   */
  public synchronized void countLines(InputFile file, ScanContext context) {
    Iterables.concat(failures.values(), firstLineFailures.values())
        .forEach(found -> found.countLines(file, context));
  }

  /** Merges in what a task collected elsewhere. */
  public synchronized void addAll(BadValueCollector others) {
    others.failures.forEach(this::add);
    others.firstLineFailures.forEach(this::addFromFirstLine);
    others.firstLinesByLoad.forEach(
        (load, firstLines) -> recordFirstLines(load, firstLines.file(), () -> firstLines));
    others.tentativeWarnings.forEach(this::warnTentatively);
    others.confirmedWarnings.forEach(this::warn);
  }

  private void convertFailuresToWarnings(ScanContext context) {
    firstLineFailures.forEach(this::add);
    firstLineFailures.clear();
    failures.keySet().stream()
        .sorted(
            Comparator.comparingInt((ScanSpec.Column column) -> column.source().span().start())
                .thenComparingInt(column -> column.source().position()))
        .forEach(
            column ->
                confirmedWarnings.add(
                    requireNonNull(failures.get(column)).warning(column, context)));
    failures.clear();
  }

  /** Returns the warnings for everything added since the last call. */
  public synchronized List<Diagnostic> takeWarnings(ScanContext context) {
    convertFailuresToWarnings(context);
    confirmedWarnings.addAll(Maps.filterValues(tentativeWarnings, holds -> holds).keySet());
    tentativeWarnings.clear();
    List<Diagnostic> warnings = List.copyOf(confirmedWarnings);
    confirmedWarnings.clear();
    return warnings;
  }

  static String quote(Object value) {
    return "`" + Ascii.truncate(value.toString(), 40, "...") + "`";
  }
}
