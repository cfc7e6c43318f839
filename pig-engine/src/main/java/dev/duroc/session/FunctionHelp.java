package dev.duroc.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import dev.duroc.builtin.Builtin;
import dev.duroc.builtin.Builtins;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.latin.parse.Usage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What {@code help FUNCTION} says of a function of either language. Meanings and examples come from
 * two resources, which a test runs and holds to the tables of functions.
 *
 * @param names the function's name, and its synonyms
 * @param parameters what follows the name in a call, with the arguments named
 * @param example an expression of Pig Latin, or a query, that uses the first name
 * @param result what the example gives, with commas between rows; empty if that varies
 */
public record FunctionHelp(
    boolean sql,
    List<String> names,
    String parameters,
    String meaning,
    String example,
    String result) {
  private static final Supplier<List<FunctionHelp>> ENTRIES =
      Suppliers.memoize(
          () -> {
            List<FunctionHelp> entries = read("pig-functions.txt", /* sql= */ false);
            entries.addAll(read("sql-functions.txt", /* sql= */ true));
            return List.copyOf(entries);
          });

  public static List<FunctionHelp> entries() {
    return ENTRIES.get();
  }

  /** The lines about each function, and any operator of Pig Latin, with this name in any case. */
  static List<String> about(String name, Span span) {
    List<String> lines = new ArrayList<>();
    Usage.of(name).ifPresent(lines::add);
    for (FunctionHelp entry : entries()) {
      for (String known : entry.names) {
        if (known.equalsIgnoreCase(Builtins.canonical(name))) {
          lines.addAll(lines.isEmpty() ? List.of() : List.of(""));
          lines.addAll(entry.lines(known));
        }
      }
    }
    if (lines.isEmpty()) {
      List<String> all = entries().stream().flatMap(entry -> entry.names.stream()).toList();
      throw Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "there is no help on `" + name + "`")
          .at(span)
          .because("no builtin function or operator of Pig Latin has that name")
          .fix(Spelling.suggest(name, all, "`help` lists the statements and commands"))
          .toException();
    }
    return lines;
  }

  /** The example, written with one of the function's names. */
  public String exampleOf(String name) {
    return example.replaceAll("\\b" + names.get(0) + "\\b", name);
  }

  private List<String> lines(String name) {
    List<String> lines = new ArrayList<>();
    lines.add(name + parameters + (sql ? " in SQL" : " in Pig Latin"));
    lines.add("  " + meaning);
    List<Builtin> signatures = sql ? List.of() : Builtins.signatures(name);
    for (int i = 0; i < signatures.size(); i++) {
      lines.add((i == 0 ? "  types    " : "           ") + signatures.get(i));
    }
    lines.add("  example  " + exampleOf(name));
    if (!result.isEmpty()) {
      lines.add("  gives    " + result);
    }
    return lines;
  }

  /** The first lines of each resource say how it is laid out. */
  private static List<FunctionHelp> read(String resource, boolean sql) {
    List<FunctionHelp> entries = new ArrayList<>();
    String from = "";
    for (String line : linesOf(resource)) {
      if (line.startsWith("FROM ")) {
        from = " " + line;
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        List<String> cells = Splitter.on('|').trimResults().splitToList(line);
        String usage = cells.get(0);
        int open = usage.contains("(") ? usage.indexOf('(') : usage.length();
        entries.add(
            new FunctionHelp(
                sql,
                Splitter.on(' ').splitToList(usage.substring(0, open)),
                usage.substring(open),
                cells.get(1),
                sql ? "SELECT " + cells.get(2) + from : cells.get(2),
                cells.get(3)));
      }
    }
    return entries;
  }

  private static List<String> linesOf(String resource) {
    try {
      return Resources.readLines(Resources.getResource(FunctionHelp.class, resource), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
