package dev.duroc.format;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import com.google.errorprone.annotations.FormatMethod;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.diagnostic.Diagnostic;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/**
 * Warns when a LOAD with PigStorage probably misreads its file: a wrong delimiter, a header read as
 * data, or a value split inside quotes or brackets. Only the {@link FirstLines} of the first file
 * are examined, so the scan has no per-row cost.
 */
public final class LoadLinter {

  private static final String CSV_LOADER = "org.apache.pig.piggybank.storage.CSVExcelStorage";
  private static final List<String> USUAL_DELIMITERS = List.of(",", "\t", ";", "|");
  private static final Pattern HEADING =
      Pattern.compile("(?i)(?!na$|nan$|null$|none$|unknown$)\\p{L}[\\p{L}\\d_ ]*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");

  private final FileScan scan;
  private final String file;
  private final String delimiter;
  private final List<String> lines;
  private final boolean sawAll;

  private LoadLinter(FileScan scan, byte delimiter, FirstLines firstLines) {
    this.scan = scan;
    this.delimiter = Character.toString(delimiter & 0xFF);
    this.file = firstLines.file();
    this.lines = firstLines.lines();
    this.sawAll = firstLines.whole();
  }

  static boolean appliesTo(FileFormat format, int columns) {
    return format instanceof FileFormat.PigStorage
        && format.tag() == FileFormat.Tag.NONE
        && columns > 1;
  }

  /** Adds a warning for each LOAD that misread its file, in a plan that has been executed. */
  public static void inspect(RelNode plan, BadValueCollector warnings) {
    Set<RelNode> unfiltered =
        ImmutableSet.copyOf(Traverser.forGraph(LoadLinter::unfilteredInputs).breadthFirst(plan));
    for (RelNode node : Traverser.forGraph(RelNode::getInputs).breadthFirst(plan)) {
      if (node instanceof FileScan scan
          && scan.format() instanceof FileFormat.PigStorage storage
          && appliesTo(storage, scan.columns().size())) {
        warnings
            .firstLinesOf(scan)
            .map(firstLines -> new LoadLinter(scan, storage.delimiter(), firstLines))
            .ifPresent(linter -> linter.report(unfiltered.contains(scan), warnings));
      }
    }
  }

  /**
   * Returns the inputs whose rows a node does not filter. Careful scripts remove a header with a
   * FILTER, and an inner join removes it too.
   */
  private static List<RelNode> unfilteredInputs(RelNode node) {
    return node instanceof Filter
            || (node instanceof Join join && !join.getJoinType().isOuterJoin())
        ? List.of()
        : node.getInputs();
  }

  private void report(boolean keepsEveryRow, BadValueCollector warnings) {
    Optional<Diagnostic> wrongSplit = wrongDelimiter().or(this::splitValue);
    if (wrongSplit.isPresent()) {
      warnings.warn(wrongSplit.get());
      warnings.discardFailures(scan);
    } else if (hasHeader()) {
      warnings.discardFirstLineFailures(scan);
      if (keepsEveryRow) {
        warnings.warn(header());
      }
    }
  }

  private Optional<Diagnostic> wrongDelimiter() {
    List<String> nonBlank = lines.stream().filter(line -> !line.isBlank()).toList();
    if (nonBlank.isEmpty() || nonBlank.stream().anyMatch(line -> line.contains(delimiter))) {
      return Optional.empty();
    }
    return USUAL_DELIMITERS.stream()
        .filter(other -> nonBlank.stream().allMatch(line -> line.contains(other)))
        .max(Comparator.comparingInt(other -> StringUtils.countMatches(nonBlank.get(0), other)))
        .map(this::neverSplit);
  }

  private Diagnostic neverSplit(String intended) {
    boolean tabs = delimiter.equals("\t");
    String using = "`USING PigStorage(" + literal(intended) + ")`";
    return warning(
            "LOAD splits at %s, and %s of `%s` has one",
            tabs ? "tabs" : "`" + delimiter + "`",
            sawAll ? "no line" : "none of the first " + lines.size() + " lines",
            file)
        .because("so each whole line goes into `" + name(0) + "`, and the other fields are null")
        .fix(
            "line 1 is %s; %s"
                .formatted(
                    BadValueCollector.quote(lines.get(0)),
                    tabs ? "add " + using + " before `AS`" : "write " + using));
  }

  private boolean hasHeader() {
    if (lines.size() < 2) {
      return false;
    }
    List<String> first = fieldsOf(lines.get(0));
    int width = Math.min(first.size(), scan.columns().size());
    long named =
        IntStream.range(0, width).filter(i -> first.get(i).equalsIgnoreCase(name(i))).count();
    return (named > 1 && 2 * named >= width && first.stream().noneMatch(NUMBER.asMatchPredicate()))
        || (first.stream().allMatch(field -> HEADING.matcher(field).matches())
            && IntStream.range(0, width).anyMatch(this::holdsNumbersBelowLineOne));
  }

  private boolean holdsNumbersBelowLineOne(int column) {
    List<String> values =
        lines.stream()
            .skip(1)
            .map(line -> Iterables.get(fieldsOf(line), column, ""))
            .filter(value -> !value.isEmpty())
            .toList();
    return SqlTypeUtil.isNumeric(scan.getRowType().getFieldList().get(column).getType())
        && !values.isEmpty()
        && values.stream().allMatch(value -> NUMBER.matcher(value).matches());
  }

  private Diagnostic header() {
    return warning(
            "line 1 of `%s` is %s, which looks like a header, and was read as data",
            file, BadValueCollector.quote(lines.get(0)))
        .fix(
            "load it with `%s(%s, 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER')`"
                .formatted(CSV_LOADER, literal(delimiter)));
  }

  private Optional<Diagnostic> splitValue() {
    // Logs are split at spaces on purpose, even inside quotes.
    for (int line = 0; line < lines.size() && USUAL_DELIMITERS.contains(delimiter); line++) {
      String text = lines.get(line);
      List<String> fields = StringUtils.containsAny(text, "\"({[") ? split(text) : List.of();
      for (int column = 0; column < Math.min(fields.size(), scan.columns().size()); column++) {
        Optional<String> whole = valueSplitAt(column, fields);
        if (whole.isPresent()) {
          return Optional.of(splitInside(whole.get(), line + 1));
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Returns the quoted or bracketed value that starts in {@code column} and ends in a later column,
   * if there is one.
   */
  private Optional<String> valueSplitAt(int column, List<String> fields) {
    String field = fields.get(column);
    String brackets =
        switch (scan.columns().get(column).parser().typeName()) {
          case "tuple" -> "()";
          case "bag" -> "{}";
          case "map" -> "[]";
          default -> "\"\"";
        };
    if (field.isEmpty()
        || field.charAt(0) != brackets.charAt(0)
        || field.indexOf(brackets.charAt(1), 1) > 0) {
      return Optional.empty();
    }
    return IntStream.range(column + 1, fields.size())
        .filter(last -> fields.get(last).endsWith(brackets.substring(1)))
        .mapToObj(last -> String.join(delimiter, fields.subList(column, last + 1)))
        .findFirst();
  }

  private Diagnostic splitInside(String value, int line) {
    boolean quoted = value.startsWith("\"");
    String options =
        hasHeader()
            ? literal(delimiter) + ", 'NO_MULTILINE', 'UNIX', 'SKIP_INPUT_HEADER'"
            : delimiter.equals(",") ? "" : literal(delimiter);
    return warning(
            "PigStorage ignores %s, so %s:%d was split inside %s",
            quoted ? "quotes" : "brackets", file, line, BadValueCollector.quote(value))
        .fix(
            quoted
                ? "load it with `" + CSV_LOADER + "(" + options + ")`"
                : "separate the file's fields with a character that no value contains, such as a tab");
  }

  private List<String> split(String line) {
    return Splitter.on(delimiter).splitToList(line);
  }

  private List<String> fieldsOf(String line) {
    return split(line).stream().map(field -> StringUtils.strip(field, " \"")).toList();
  }

  private String name(int column) {
    return scan.getRowType().getFieldNames().get(column);
  }

  private static String literal(String delimiter) {
    return "'" + StringEscapeUtils.escapeJava(delimiter) + "'";
  }

  @FormatMethod
  private Diagnostic warning(String summary, Object... parts) {
    return Diagnostic.warning(summary.formatted(parts)).at(scan.location().span());
  }
}
