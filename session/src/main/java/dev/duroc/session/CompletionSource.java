package dev.duroc.session;

import com.google.common.collect.Sets;
import dev.duroc.builtin.type.Schema;
import dev.duroc.catalog.RelationName;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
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
 * The keywords and names known to a session, for syntax highlighting and completion. A lookup that
 * fails returns an empty list: the error can wait until the statement runs.
 */
public final class CompletionSource {
  private final SessionState session;

  CompletionSource(SessionState session) {
    this.session = session;
  }

  /**
   * The character offsets in {@code text} that lie inside SQL statements. The text may be
   * incomplete.
   */
  public static BitSet sqlIn(String text) {
    return ScriptReader.sqlIn(text);
  }

  /** Pig Latin's keywords, in upper case. */
  public static Set<String> pigKeywords() {
    return Sets.union(PigKeywords.RESERVED_WORDS, PigKeywords.SOFT_KEYWORDS);
  }

  /** Grunt's commands, in upper case. */
  public static Set<String> commands() {
    return PigKeywords.COMMANDS;
  }

  public List<String> aliases() {
    return orEmpty(() -> session.planner().names());
  }

  /** The tables that need no qualifier. */
  public List<String> tables() {
    return orEmpty(() -> session.planner().sql().namespace().tableNames());
  }

  public List<String> schemas() {
    return orEmpty(() -> session.planner().sql().namespace().catalog().schemaNames());
  }

  public List<String> tablesIn(String schema) {
    return orEmpty(
        () ->
            session
                .planner()
                .sql()
                .namespace()
                .catalog()
                .schema(schema)
                .map(SchemaProvider::tableNames)
                .orElse(List.of()));
  }

  /** The columns of a table, or the fields of an alias both with and without their prefixes. */
  public List<String> fieldsOf(String relation) {
    return orEmpty(
        () -> {
          SessionPlanner planner = session.planner();
          RelationName table = RelationName.parse(relation, Span.NOWHERE);
          if (table.schema() != null || planner.isTable(Name.of(relation))) {
            return planner.columnsOf(table).stream().map(ResultColumn::name).toList();
          }
          return Stream.ofNullable(planner.relation(Name.of(relation)).bound().schema())
              .flatMap(schema -> Stream.of(schema, schema.withoutPrefixes()))
              .map(Schema::fields)
              .flatMap(List::stream)
              .map(field -> field.name())
              .filter(Objects::nonNull)
              .distinct()
              .toList();
        });
  }

  /**
   * The names of the entries in a folder, whose path is resolved as for LOAD. Subfolder names end
   * in a slash.
   */
  public List<String> filesIn(String folder) {
    Storage storage = session.workspace().storage();
    return orEmpty(
        () ->
            storage
                .children(storage.existing(session.workspace().directory(), folder).path())
                .stream()
                .map(entry -> entry.path().name() + (entry.isDirectory() ? "/" : ""))
                .toList());
  }

  private List<String> orEmpty(Supplier<List<String>> lookup) {
    try {
      return session.withLock(lookup);
    } catch (DurocException e) {
      return List.of();
    }
  }
}
