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
 * Gathers what a run finds amiss with its data, to give one warning for each place in the script.
 * Safe to use from several threads.
 */
@SuppressWarnings("serial") // Its maps and lists are the JDK's own.
public final class BadValueCollector implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<ScanSpec.Column, ConversionFailures> misfits = new LinkedHashMap<>();
  private final Map<ScanSpec.Column, ConversionFailures> onFirstLines = new LinkedHashMap<>();

  /** The head of the first file of each LOAD, which is known by its first column. */
  private final Map<FileScan.Column, FirstLines> heads = new HashMap<>();

  private final Map<Diagnostic, Boolean> suspicions = new LinkedHashMap<>();
  private final List<Diagnostic> settled = new ArrayList<>();

  synchronized void add(ScanSpec.Column column, ConversionFailures found) {
    misfits.computeIfAbsent(column, unused -> new ConversionFailures()).addAll(found);
  }

  synchronized void addFromFirstLine(ScanSpec.Column column, ConversionFailures found) {
    onFirstLines.computeIfAbsent(column, unused -> new ConversionFailures()).addAll(found);
  }

  synchronized void keepHead(FileScan.Column load, String file, Supplier<FirstLines> head) {
    FirstLines kept = heads.get(load);
    if (kept == null || file.compareTo(kept.file()) < 0) {
      heads.put(load, head.get());
    }
  }

  synchronized Optional<FirstLines> headOf(FileScan scan) {
    return Optional.ofNullable(heads.get(scan.columns().get(0)));
  }

  /** Drops what a scan found in the first lines of its files, now that the cause is known. */
  synchronized void excuseFirstLines(FileScan scan) {
    onFirstLines.keySet().removeIf(column -> scan.columns().contains(column.source()));
  }

  /** The same for all lines. */
  synchronized void excuse(FileScan scan) {
    excuseFirstLines(scan);
    misfits.keySet().removeIf(column -> scan.columns().contains(column.source()));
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

  /** Works out the lines of what was found in a file, after which the file may go. */
  public synchronized void countLines(InputFile file, ScanContext context) {
    Iterables.concat(misfits.values(), onFirstLines.values())
        .forEach(found -> found.countLines(file, context));
  }

  /** Takes in what a task has found elsewhere. */
  public synchronized void addAll(BadValueCollector others) {
    others.misfits.forEach(this::add);
    others.onFirstLines.forEach(this::addFromFirstLine);
    others.heads.forEach((load, firstLines) -> keepHead(load, firstLines.file(), () -> firstLines));
    others.suspicions.forEach(this::suspect);
    others.settled.forEach(this::warn);
  }

  private void settle(ScanContext context) {
    onFirstLines.forEach(this::add);
    onFirstLines.clear();
    misfits.keySet().stream()
        .sorted(
            Comparator.comparingInt((ScanSpec.Column column) -> column.source().span().start())
                .thenComparingInt(column -> column.source().position()))
        .forEach(
            column -> settled.add(requireNonNull(misfits.get(column)).warning(column, context)));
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
