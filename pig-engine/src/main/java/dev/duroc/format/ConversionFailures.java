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

/** The values of one column that its type could not hold: how many, and the first few. */
final class ConversionFailures implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int EXAMPLES = 3;

  private final TreeMap<FilePosition, String> first = new TreeMap<>();
  private final TreeMap<FilePosition, String> places = new TreeMap<>();
  private long nulls;
  private long fractions;

  /** Adds a value, later in the file than those before it, that was read as {@code became}. */
  void add(FilePosition position, Slice value, @Nullable Object became) {
    if (became == null) {
      nulls++;
    } else {
      fractions++;
    }
    if (first.size() < EXAMPLES) {
      first.put(position, BadValueCollector.quote(value) + " became " + became);
    }
  }

  void addAll(ConversionFailures others) {
    nulls += others.nulls;
    fractions += others.fractions;
    first.putAll(others.first);
    places.putAll(others.places);
    while (first.size() > EXAMPLES) {
      first.pollLastEntry();
    }
  }

  void countLines(InputFile file, ScanContext context) {
    first.keySet().stream().filter(it -> it.file().equals(file)).forEach(it -> place(it, context));
  }

  private String place(FilePosition position, ScanContext context) {
    return places.computeIfAbsent(position, it -> it.describeCheaply(context));
  }

  /** SQL, or a file's own schema, may have declared the column. */
  private static String declare(ScanSpec.Column column, String type) {
    return column.source().span().text().contains(":")
        ? "declare `" + column.name() + ":" + type + "`"
        : "load it as " + type;
  }

  Diagnostic warning(ScanSpec.Column column, ScanContext context) {
    long count = nulls + fractions;
    List<String> fixes = new ArrayList<>();
    if (fractions > 0) {
      fixes.add(declare(column, "double") + " to keep fractions");
    }
    if (nulls > 0) {
      fixes.add(declare(column, "chararray") + " to see the values as they are written");
    }
    return Diagnostic.warning(
            "%s of `%s` did not fit the type %s"
                .formatted(
                    count == 1 ? "1 value" : count + " values",
                    column.name(),
                    column.source().parser().typeName()))
        .at(column.source().span())
        .because(
            first.entrySet().stream()
                .map(example -> place(example.getKey(), context) + " " + example.getValue())
                .collect(joining("; ", "", count > EXAMPLES ? "; and more" : "")))
        .fix(String.join("\n", fixes));
  }
}
