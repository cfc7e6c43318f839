package dev.duroc.latin.parse;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The macros that a session has defined, and the function that reads the files named by IMPORT. */
public final class MacroRegistry {
  private final Function<StringLiteral, Source> importer;
  private final Map<String, Macro> macros = new HashMap<>();
  private final Map<String, Integer> calls = new HashMap<>();

  public MacroRegistry(Function<StringLiteral, Source> importer) {
    this.importer = importer;
  }

  /** Creates a registry that rejects IMPORT, for text that is parsed on its own. */
  static MacroRegistry withoutFiles() {
    return new MacroRegistry(
        path -> {
          throw Diagnostic.unsupported("IMPORT here").at(path.span()).toException();
        });
  }

  Source read(StringLiteral path) {
    return importer.apply(path);
  }

  void define(Statement.DefineMacro definition) {
    macros.put(definition.name().text(), new Macro(definition));
  }

  boolean has(Name name) {
    return macros.containsKey(name.text());
  }

  Macro get(Name name) {
    Macro macro = macros.get(name.text());
    if (macro == null) {
      throw Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "no macro named `" + name + "`")
          .at(name.span())
          .fix(
              SpellingSuggester.suggest(
                  name.text(),
                  macros.keySet(),
                  "IMPORT its file, or call a function inside an operator: `FOREACH relation GENERATE "
                      + name
                      + "(...)`"))
          .toException();
    }
    return macro;
  }

  /** Counts a call, and returns a renamer whose aliases are unique to that call. */
  MacroAliasRenamer renamerFor(Statement.CallMacro call) {
    Set<String> shared = new HashSet<>(Lists.transform(call.arguments(), StringLiteral::value));
    call.results().forEach(result -> shared.add(result.text()));
    return new MacroAliasRenamer(
        call.macro().text(), calls.merge(call.macro().text(), 1, Integer::sum) - 1, shared);
  }
}
