package dev.duroc.sql;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/** A random table: the rows that it holds, and one of the ways in which a person might save it. */
final class SavedTable {
  private enum Kind {
    NAME("TEXT", ""),
    COLOUR("TEXT", ""),
    PHONE("TEXT", ""),
    COUNT("BIGINT", "pcs"),
    AMOUNT("DECIMAL(12, 2)", "$"),
    DAY("DATE", ""),
    CLOCK("TIME", "(local)");

    final String type;
    final String unit;

    Kind(String type, String unit) {
      this.type = type;
      this.unit = unit;
    }
  }

  /** A value as Duroc prints it, and as the file has it. */
  private record Cell(String plain, String written) {
    static final Cell EMPTY = new Cell("", "");

    static Cell of(String text) {
      return new Cell(text, text);
    }
  }

  private final Random random;
  private final String delimiter;
  private final String numberFormat;
  private final String dateFormat;
  private final String timeFormat;
  private final List<Kind> kinds = new ArrayList<>();
  private final List<List<Cell>> rows = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private final String text;

  SavedTable(Random random) {
    this.random = random;
    this.delimiter = pick(",", ",", ";", "\t");
    this.numberFormat = pick("%.2f", "%+.2f", "%,.2f", "%(,.2f");
    this.dateFormat = pick("yyyy-MM-dd", "dd.MM.yy", "dd/MM/yyyy", "M/d/yyyy", "d-MMM-yy");
    this.timeFormat = pick("HH:mm:ss", "H:mm:ss", "h:mm:ss a");
    for (int width = 2 + random.nextInt(5); kinds.size() < width; ) {
      kinds.add(pick(Kind.values()));
    }
    int gaps = pick(0, 0, 10, 30);
    for (int count = pick(3, 4, 8, 70); rows.size() < count; ) {
      List<Cell> row =
          kinds.stream().map(kind -> random.nextInt(100) < gaps ? Cell.EMPTY : cell(kind)).toList();
      if (!row.stream().allMatch(Cell.EMPTY::equals)) {
        rows.add(row);
      }
    }
    writeHeading();
    writeRows();
    writeFooter();
    this.text = String.join(pick("\n", "\r\n"), lines) + pick("", "\n", "\n\n");
  }

  String text() {
    return text;
  }

  /** The rows as lines of plain CSV. */
  List<String> rows() {
    return rows.stream()
        .map(row -> row.stream().map(cell -> quoted(cell.plain, ",")).collect(joining(",")))
        .toList();
  }

  String declaration() {
    return columns()
        .mapToObj(i -> name(i) + " " + kinds.get(i).type)
        .collect(joining(", ", "CREATE TABLE t (", ");"));
  }

  private void writeHeading() {
    String padding = delimiter.repeat(kinds.size() - 1);
    switch (random.nextInt(10)) {
      case 0 -> lines.add("Sales" + pick("", padding));
      case 1 -> lines.addAll(List.of("Sales in May" + padding, pick("", padding)));
      case 2 -> lines.add(pick("Made in the lab, Monday, May 2", "Sales, by shop"));
      case 3 -> lines.addAll(Collections.nCopies(pick(1, 2, 60), pick("# pigs", "# a, b, c")));
      case 4 ->
          lines.addAll(List.of("Made by" + delimiter + "Ann", "On" + delimiter + "2024-05-01", ""));
      default -> {}
    }
    write(columns().mapToObj(this::name).toList());
    boolean hasUnits =
        columns().anyMatch(i -> !kinds.get(i).unit.isEmpty() && filled(i) > 0)
            && columns().allMatch(i -> filled(i) > 0);
    if (hasUnits && random.nextInt(6) == 0) {
      write(kinds.stream().map(kind -> kind.unit).toList());
    }
  }

  private void writeRows() {
    boolean comments = random.nextInt(8) == 0;
    for (List<Cell> row : rows) {
      if (comments && random.nextInt(3) == 0) {
        lines.add(pick("# next batch", "# checked, twice", ""));
      }
      write(row.stream().map(Cell::written).toList());
    }
  }

  private void writeFooter() {
    List<String> total = new ArrayList<>(columns().mapToObj(this::sum).toList());
    // The sum of one number is that number, and tells nothing.
    boolean sums = columns().anyMatch(i -> !total.get(i).isEmpty() && filled(i) > 1);
    if (sums && random.nextInt(3) == 0) {
      if (total.contains("")) {
        total.set(total.indexOf(""), pick("", "Total", "Total for all shops", "Everything"));
      }
      if (random.nextInt(4) == 0) {
        lines.add("");
      }
      write(total);
    }
    if (random.nextInt(8) == 0) {
      lines.addAll(List.of("", "Source: the tills"));
    }
  }

  private String sum(int column) {
    BigDecimal sum = BigDecimal.ZERO;
    Kind kind = kinds.get(column);
    if (kind != Kind.COUNT && kind != Kind.AMOUNT) {
      return "";
    }
    for (List<Cell> row : rows) {
      sum =
          sum.add(new BigDecimal(row.get(column).equals(Cell.EMPTY) ? "0" : row.get(column).plain));
    }
    return kind == Kind.COUNT ? sum.toString() : amount(sum).written;
  }

  private Cell cell(Kind kind) {
    return switch (kind) {
      case NAME -> Cell.of(pick("Ann", "José", "Bo, Jr", "Cy \"Ace\"", "North shop", "Di"));
      case COLOUR -> Cell.of(pick("#ff0000", "#0a0", "red"));
      case PHONE -> Cell.of(pick("+3161", "00", "+1555") + (1_000_000 + random.nextInt(9_000_000)));
      case COUNT -> Cell.of(String.valueOf(1 + random.nextInt(500)));
      case AMOUNT -> amount(BigDecimal.valueOf(random.nextInt(400_000) - 100_000, 2));
      case DAY -> {
        LocalDate day = LocalDate.of(2001, 1, 1).plusDays(random.nextInt(9000));
        yield new Cell(day.toString(), day.format(format(dateFormat)));
      }
      case CLOCK -> {
        LocalTime time = LocalTime.ofSecondOfDay(random.nextInt(86_400));
        yield new Cell(time.format(format("HH:mm:ss")), time.format(format(timeFormat)));
      }
    };
  }

  private Cell amount(BigDecimal value) {
    Locale locale = delimiter.equals(";") ? Locale.GERMANY : Locale.US;
    return new Cell(value.toPlainString(), String.format(locale, numberFormat, value));
  }

  private void write(List<String> fields) {
    lines.add(fields.stream().map(field -> quoted(field, delimiter)).collect(joining(delimiter)));
  }

  private long filled(int column) {
    return rows.stream().filter(row -> !row.get(column).equals(Cell.EMPTY)).count();
  }

  private String name(int column) {
    return kinds.get(column).name().toLowerCase(Locale.ROOT) + "_" + column;
  }

  private IntStream columns() {
    return IntStream.range(0, kinds.size());
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static DateTimeFormatter format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.US);
  }

  private static String quoted(String field, String delimiter) {
    return field.contains(delimiter) || field.contains("\"")
        ? '"' + field.replace("\"", "\"\"") + '"'
        : field;
  }
}
