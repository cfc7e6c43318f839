package dev.duroc.format;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.row.Slice;
import dev.duroc.storage.fs.InputFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column that did not fit its type: their count, and the first few as examples.
 */
final class ConversionFailures implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_EXAMPLES = 3;

  private final TreeMap<FilePosition, String> examples = new TreeMap<>();
  private final TreeMap<FilePosition, String> locations = new TreeMap<>();
  private long nulls;
  private long fractions;

  /** Records a value that was read as {@code result}. Values must be added in file order. */
  void add(FilePosition position, Slice value, @Nullable Object result) {
    if (result == null) {
      nulls++;
    } else {
      fractions++;
    }
    if (examples.size() < MAX_EXAMPLES) {
      examples.put(position, BadValueCollector.quote(value) + " became " + result);
    }
  }

  void addAll(ConversionFailures others) {
    nulls += others.nulls;
    fractions += others.fractions;
    examples.putAll(others.examples);
    locations.putAll(others.locations);
    while (examples.size() > MAX_EXAMPLES) {
      examples.pollLastEntry();
    }
  }

  void countLines(InputFile file, ScanContext context) {
    examples.keySet().stream()
        .filter(it -> it.file().equals(file))
        .forEach(it -> location(it, context));
  }

  private String location(FilePosition position, ScanContext context) {
    return locations.computeIfAbsent(position, it -> it.describeCheaply(context));
  }

  /**
   * Returns advice to change a column's type. The column may have been declared by SQL or by a
   * file's own schema, rather than in an AS clause.
   */
  private static String typeAdvice(ScanSpec.Column column, String type) {
    return column.source().span().text().contains(":")
        ? "declare `" + column.name() + ":" + type + "`"
        : "load it as " + type;
  }

  Diagnostic warning(ScanSpec.Column column, ScanContext context) {
    long count = nulls + fractions;
    List<String> fixes = new ArrayList<>();
    if (fractions > 0) {
      fixes.add(typeAdvice(column, "double") + " to keep fractions");
    }
    if (nulls > 0) {
      fixes.add(typeAdvice(column, "chararray") + " to see the values as they are written");
    }
    return Diagnostic.warning(
            "%s of `%s` did not fit the type %s"
                .formatted(
                    count == 1 ? "1 value" : count + " values",
                    column.name(),
                    column.source().parser().typeName()))
        .at(column.source().span())
        .because(
            examples.entrySet().stream()
                .map(example -> location(example.getKey(), context) + " " + example.getValue())
                .collect(joining("; ", "", count > MAX_EXAMPLES ? "; and more" : "")))
        .fix(String.join("\n", fixes));
  }
}
