package dev.duroc.session;

import com.google.common.collect.Sets;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.result.ResultColumn;
import dev.duroc.session.run.SessionState;
import dev.duroc.storage.Storage;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The words that mean something in a session, for an editor to colour and to offer. What cannot be
 * found out is an empty list: the error can wait until the statement runs.
 */
public final class CompletionSource {
  private final SessionState session;

  CompletionSource(SessionState session) {
    this.session = session;
  }

  /** The offsets of a text that lie in statements of SQL. The text need not be finished. */
  public static BitSet sqlIn(String text) {
    return ScriptReader.sqlIn(text);
  }

  /** Pig Latin's keywords, in capitals. */
  public static Set<String> pigKeywords() {
    return Sets.union(PigKeywords.RESERVED_WORDS, PigKeywords.SOFT_KEYWORDS);
  }

  /** Grunt's commands, in capitals. */
  public static Set<String> commands() {
    return PigKeywords.COMMANDS;
  }

  public List<String> aliases() {
    return orNone(() -> session.executor().names());
  }

  public List<String> tables() {
    return orNone(() -> session.executor().sql().namespace().tableNames().stream().toList());
  }

  /** The columns of a table, or the fields of an alias both with and without their prefixes. */
  public List<String> fieldsOf(String relation) {
    return orNone(
        () -> {
          SessionPlanner executor = session.executor();
          if (executor.isTable(Name.of(relation))) {
            return executor.columnsOf(relation).stream().map(ResultColumn::name).toList();
          }
          return Stream.ofNullable(executor.relation(Name.of(relation)).bound().schema())
              .flatMap(schema -> Stream.of(schema, schema.withoutPrefixes()))
              .map(Schema::fields)
              .flatMap(List::stream)
              .map(field -> field.name())
              .filter(Objects::nonNull)
              .distinct()
              .toList();
        });
  }

  /** The names in a folder, which is a path as LOAD would take it. A folder's ends in a slash. */
  public List<String> filesIn(String folder) {
    Storage storage = session.workspace().storage();
    return orNone(
        () ->
            storage
                .children(storage.existing(session.workspace().directory(), folder).path())
                .stream()
                .map(entry -> entry.path().name() + (entry.isDirectory() ? "/" : ""))
                .toList());
  }

  private List<String> orNone(Supplier<List<String>> question) {
    try {
      return session.inTurn(question);
    } catch (DurocException e) {
      return List.of();
    }
  }
}
