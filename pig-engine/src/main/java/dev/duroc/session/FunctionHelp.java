package dev.duroc.session;

import com.google.common.base.Suppliers;
import dev.duroc.builtin.Builtin;
import dev.duroc.builtin.Builtins;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.help.Help;
import dev.duroc.help.Topic;
import dev.duroc.latin.parse.Usage;
import dev.duroc.sql.validate.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The help that a function of either language declares, as {@code help FUNCTION} shows it. */
public record FunctionHelp(boolean sql, Topic topic, Help help) {
  private static final Supplier<List<FunctionHelp>> ENTRIES =
      Suppliers.memoize(
          () -> {
            List<FunctionHelp> entries = new ArrayList<>();
            Builtins.help()
                .forEach(
                    (topic, help) -> entries.add(new FunctionHelp(/* sql= */ false, topic, help)));
            Operators.help()
                .forEach(
                    (topic, help) -> entries.add(new FunctionHelp(/* sql= */ true, topic, help)));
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
      for (String known : entry.help.names()) {
        if (known.equalsIgnoreCase(Builtins.canonical(name))) {
          lines.addAll(lines.isEmpty() ? List.of() : List.of(""));
          lines.addAll(entry.lines(known));
        }
      }
    }
    if (lines.isEmpty()) {
      List<String> all = entries().stream().flatMap(entry -> entry.help.names().stream()).toList();
      throw Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "there is no help on `" + name + "`")
          .at(span)
          .because("no builtin function or operator of Pig Latin has that name")
          .fix(Spelling.suggest(name, all, "`help` lists the statements and commands"))
          .toException();
    }
    return lines;
  }

  /** The example as an expression of Pig Latin or a query, with one of the function's names. */
  public String exampleOf(String name) {
    String example = help.example().replaceAll("\\b" + help.name() + "\\b", name);
    return sql ? "SELECT " + example + topic.from() : example;
  }

  private List<String> lines(String name) {
    List<String> lines = new ArrayList<>();
    lines.add(name + help.parameters() + (sql ? " in SQL" : " in Pig Latin"));
    lines.add("  " + help.meaning());
    List<Builtin> signatures = sql ? List.of() : Builtins.signatures(name);
    for (int i = 0; i < signatures.size(); i++) {
      lines.add((i == 0 ? "  types    " : "           ") + signatures.get(i));
    }
    lines.add("  example  " + exampleOf(name));
    if (!help.result().equals(Help.VARIES)) {
      lines.add("  gives    " + help.result());
    }
    return lines;
  }
}
