package dev.duroc.session;

import com.google.common.base.Suppliers;
import dev.duroc.builtin.Builtin;
import dev.duroc.builtin.BuiltinRegistry;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.latin.parse.StatementUsage;
import dev.duroc.sql.validate.OperatorTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The documentation of a SQL or Pig Latin function, as shown by {@code help FUNCTION}. */
public record FunctionHelp(boolean sql, FunctionCategory category, FunctionDoc doc) {
  private static final Supplier<List<FunctionHelp>> ENTRIES =
      Suppliers.memoize(
          () -> {
            List<FunctionHelp> entries = new ArrayList<>();
            BuiltinRegistry.help()
                .forEach(
                    (category, doc) ->
                        entries.add(new FunctionHelp(/* sql= */ false, category, doc)));
            OperatorTable.help()
                .forEach(
                    (category, doc) ->
                        entries.add(new FunctionHelp(/* sql= */ true, category, doc)));
            return List.copyOf(entries);
          });

  public static List<FunctionHelp> entries() {
    return ENTRIES.get();
  }

  /**
   * The help text for every function, and any Pig Latin operator, with this name, ignoring case.
   */
  static List<String> about(String name, Span span) {
    List<String> lines = new ArrayList<>();
    StatementUsage.of(name).ifPresent(lines::add);
    for (FunctionHelp entry : entries()) {
      for (String known : entry.doc.names()) {
        if (known.equalsIgnoreCase(BuiltinRegistry.canonical(name))) {
          lines.addAll(lines.isEmpty() ? List.of() : List.of(""));
          lines.addAll(entry.lines(known));
        }
      }
    }
    if (lines.isEmpty()) {
      List<String> all = entries().stream().flatMap(entry -> entry.doc.names().stream()).toList();
      throw Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "there is no help on `" + name + "`")
          .at(span)
          .because("no builtin function or operator of Pig Latin has that name")
          .fix(SpellingSuggester.suggest(name, all, "`help` lists the statements and commands"))
          .toException();
    }
    return lines;
  }

  /**
   * The example as a Pig Latin expression or a SQL query, using the given one of the function's
   * names.
   */
  public String exampleOf(String name) {
    String example = doc.example().replaceAll("\\b" + doc.name() + "\\b", name);
    return sql ? "SELECT " + example + category.from() : example;
  }

  private List<String> lines(String name) {
    List<String> lines = new ArrayList<>();
    lines.add(name + doc.parameters() + (sql ? " in SQL" : " in Pig Latin"));
    lines.add("  " + doc.description());
    List<Builtin> signatures = sql ? List.of() : BuiltinRegistry.signatures(name);
    for (int i = 0; i < signatures.size(); i++) {
      lines.add((i == 0 ? "  types    " : "           ") + signatures.get(i));
    }
    lines.add("  example  " + exampleOf(name));
    if (!doc.result().equals(FunctionDoc.VARIES)) {
      lines.add("  gives    " + doc.result());
    }
    return lines;
  }
}
