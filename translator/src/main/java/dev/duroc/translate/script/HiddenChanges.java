package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the tables that procedures, triggers and other untranslated statements may change. */
final class HiddenChanges {
  private final Map<String, Set<String>> byRoutine = FileTables.byName();
  private final Map<String, Set<String>> byTriggeringTable = FileTables.byName();

  /** Records a procedure or a trigger. Returns false for a block that runs where it stands. */
  boolean define(CommentedStatement block) {
    List<SqlToken> code = block.code();
    int kind =
        Iterables.indexOf(
            code,
            token -> token.is("PROC", "PROCEDURE", "FUNCTION", "PACKAGE", "TRIGGER", "EVENT"));
    if (!block.startsWith("CREATE|ALTER") || kind < 0) {
      return false;
    }
    Set<String> changed = tablesChangedBy(code.subList(kind + 1, code.size()));
    if (!code.get(kind).is("TRIGGER")) {
      nameAfter(code, kind).ifPresent(name -> byRoutine.put(name, changed));
      return true;
    }
    nameAfter(code, Iterables.indexOf(code, token -> token.is("ON")))
        .ifPresent(
            table -> {
              if (block.startsWith(
                  "(?s).*(INSTEAD\\s+OF|NEW\\.\\w+\\s*:=|(SET|INTO)\\s+:?NEW\\.)")) {
                changed.add(table);
              }
              byTriggeringTable.computeIfAbsent(table, unused -> new TreeSet<>()).addAll(changed);
            });
    return true;
  }

  /** The tables that the triggers on a table change. */
  Set<String> triggeredBy(String table) {
    return byTriggeringTable.getOrDefault(table, Set.of());
  }

  /** The tables that some SQL changes, itself or through the procedures that it calls. */
  Set<String> tablesChangedBy(List<SqlToken> code) {
    Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < code.size(); i++) {
      SqlToken token = code.get(i);
      boolean isEvent =
          i > 0 && code.get(i - 1).is("ON", "FOR", "BEFORE", "AFTER", "OR", "OF", ",", "KEY");
      if ((token.is("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "INTO") && !isEvent)
          || (i == 0 && token.is("ALTER", "RENAME", "CREATE", "COPY"))) {
        nameAfter(code, i).ifPresent(tables::add);
      } else if (token.isName()) {
        tables.addAll(byRoutine.getOrDefault(token.unquoted(), Set.of()));
      }
    }
    return tables;
  }

  /** The last part of the first name after a token, if only noise words come between them. */
  private static Optional<String> nameAfter(List<SqlToken> code, int keyword) {
    int at = keyword + 1;
    while (at < code.size()
        && (code.get(at)
                .is(
                    "INTO",
                    "FROM",
                    "TABLE",
                    "VIEW",
                    "OR",
                    "REPLACE",
                    "IGNORE",
                    "OVERWRITE",
                    "ALL",
                    "BODY",
                    "IF",
                    "NOT",
                    "EXISTS",
                    "ONLY",
                    "TEMP",
                    "TEMPORARY",
                    ".")
            || (at + 1 < code.size() && code.get(at + 1).is(".")))) {
      at++;
    }
    return at < code.size() && code.get(at).isName()
        ? Optional.of(code.get(at).unquoted())
        : Optional.empty();
  }
}
