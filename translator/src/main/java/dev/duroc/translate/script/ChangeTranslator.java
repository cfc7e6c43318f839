package dev.duroc.translate.script;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.ParsedStatement;
import dev.duroc.sqlparser.tree.SqlStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Translates the statements of a file that change a table. Pig never changes a file, so the rows
 * that such a statement leaves get a new alias, which later parts read.
 */
final class ChangeTranslator {
  private static final int MAX_QUOTED_LINES = 12;
  private static final String KEY_SETTING = "(PRAGMA|SET)\\s+foreign_key(s|_checks)\\s*=\\s*";

  private final List<CommentedStatement> statements;
  private final PartPlanner parts;
  private final FileTables tables;
  private final FileTranslation translation;
  private final SerialNumbers serials;

  /** For each table that has been changed, a planner of its rows. */
  private final Map<String, Supplier<PlannedQuery>> changed = FileTables.byName();

  ChangeTranslator(
      List<CommentedStatement> statements,
      PartPlanner parts,
      FileTables tables,
      FileTranslation translation,
      SerialNumbers serials) {
    this.statements = statements;
    this.parts = parts;
    this.tables = tables;
    this.translation = translation;
    this.serials = serials;
  }

  /**
   * Translates a statement, and returns how many it took, which are several for a run of INSERTs.
   */
  int translate(CommentedStatement commented) {
    SqlStatement statement = commented.parsed().statement();
    List<CommentedStatement> alone = List.of(commented);
    if (!isPlain(statement) || parts.changesOtherSchema(statement)) {
      throw cannotChange().toException();
    } else if (statement instanceof SqlStatement.InsertValues insert) {
      return insertValues(commented, insert);
    } else if (statement instanceof SqlStatement.InsertQuery insert) {
      insertQuery(commented, insert);
    } else if (statement instanceof SqlStatement.Update update) {
      update(commented, update);
    } else if (statement instanceof SqlStatement.Delete delete) {
      delete(commented, delete);
    } else if (statement instanceof SqlStatement.Truncate truncate) {
      truncate
          .tables()
          .forEach(table -> change(alone, table.last(), "emptied", ChangePlanner::none));
      truncate.tables().forEach(table -> serials.forget(table.unquoted()));
    } else if (statement instanceof SqlStatement.AlterTable alter) {
      alterTable(commented, alter);
    } else if (statement instanceof SqlStatement.LoadData load
        && tables.isDeclaredHere(load.table().unquoted())
        && tables.isOpen(load.table().unquoted())) {
      tables.relocate(load.table().last(), load.path());
      translation.addComments(commented.comments());
    } else {
      throw cannotChange().toException();
    }
    return 1;
  }

  /** Stores each table that has been changed in a new folder. */
  void storeAll(@Nullable String store) {
    Maps.filterKeys(changed, tables::isDerived)
        .forEach(
            (name, rows) -> {
              String folder =
                  store == null ? "new_" + name : changed.size() == 1 ? store : store + "/" + name;
              parts.addResult(
                  new ScriptPart.Heading("The new rows of " + name, List.of()),
                  rows.get(),
                  List.of(name),
                  "new_" + name,
                  (script, alias) -> script.store(alias, folder, null));
              translation.nameLatest("change_" + name);
            });
  }

  private int insertValues(CommentedStatement statement, SqlStatement.InsertValues insert) {
    String name = insert.table().unquoted();
    if (tables.isOpen(name) || !tables.exists(name)) {
      tables.mirror(statement, tables.writesRowsOf(name));
      tables.fill(name);
      tables.declaration(name).ifPresent(table -> serials.skip(table, insert));
      translation.addComments(statement.comments());
      return 1;
    }
    // Neighbouring INSERTs become one UNION.
    List<CommentedStatement> run = new ArrayList<>(List.of(statement));
    Util.skip(statements, statement.position() + 1).stream()
        .takeWhile(next -> !tables.checksChanges() && extendsRun(next, insert))
        .forEach(run::add);
    List<ParsedStatement> inserts = Lists.transform(run, CommentedStatement::parsed);
    change(run, insert.table().last(), "extended", planner -> planner.insert(inserts, serials));
    return run.size();
  }

  private static boolean extendsRun(CommentedStatement next, SqlStatement.InsertValues first) {
    return next.ifValid().orElse(null) instanceof SqlStatement.InsertValues insert
        && insert.table().unquoted().equalsIgnoreCase(first.table().unquoted())
        && isPlain(insert)
        && !insert.overwrite()
        && insert.rows().get(0).size() == first.rows().get(0).size()
        && next.tablesIn(next.text()).size() == 1;
  }

  /** Pig can only write a new directory, so only rows that replace a table's are stored. */
  private void insertQuery(CommentedStatement statement, SqlStatement.InsertQuery insert) {
    String name = insert.table().unquoted();
    serials.forget(name);
    if (!insert.overwrite() && !tables.isEmpty(name) && tables.exists(name)) {
      change(
          List.of(statement),
          insert.table().last(),
          "extended",
          planner -> planner.insert(insert, /* keepsRows= */ true));
      return;
    }
    Span query = insert.query().span();
    PlannedQuery selected = parts.plan(statement, query);
    PlannedQuery plan =
        tables.exists(name)
            ? parts.changes(statement, insert.table().last()).insert(insert, /* keepsRows= */ false)
            : selected;
    boolean temporary = name.startsWith("#") && query.dialect().has(Feature.HASH_MEANS_TEMPORARY);
    parts.addTable(
        name,
        plan.columnNamesFor(
            tables.exists(name) ? List.of() : Lists.transform(insert.columns(), SqlToken::unquoted),
            insert.table().last()),
        new ScriptPart.Heading(
            (insert.overwrite() ? "INSERT OVERWRITE " : "INSERT INTO ") + name,
            statement.commentsOutside(statement.text())),
        plan,
        statement.tablesIn(query),
        name,
        temporary
            ? ScriptPart.Output.NONE
            : tables
                .declaration(name)
                .map(translation::storing)
                .orElse((script, alias) -> script.store(alias, name, null)));
    tables.written(name);
    tables.mirror(statement, /* required= */ false);
    if (!temporary) {
      translation.nameLatest("insert_" + name);
    }
  }

  private void alterTable(CommentedStatement statement, SqlStatement.AlterTable alter) {
    boolean quoted = false;
    if (tables.exists(alter.table().unquoted())) {
      for (Alteration action : alter.actions()) {
        quoted |= alter(statement, alter.table().last(), action);
      }
    }
    tables.mirror(statement, /* required= */ false);
    translation.addComments(quoted ? List.of() : statement.comments());
  }

  /** Carries out one action, and returns whether that took a part of the script. */
  private boolean alter(CommentedStatement statement, SqlToken table, Alteration action) {
    String name = table.unquoted();
    List<String> columns = parts.changes(statement, table).all().columnNames();
    if (action instanceof Alteration.RenameTo rename) {
      rename(statement, table, rename.name().unquoted());
      tables.alter(name, columns, action);
      tables.drop(name);
      return true;
    }
    boolean isOpen = tables.isDeclaredHere(name) && tables.isOpen(name);
    boolean isNew = isOpen && tables.isEmpty(name);
    boolean derives = !isNew && parts.changes(statement, table).changesColumns(action);
    if (derives) {
      change(List.of(statement), table, "altered", planner -> planner.alter(action));
    } else if (isOpen) {
      tables.alterFile(name, action);
    }
    tables.alter(name, columns, action);
    if (action instanceof Alteration.Restart) {
      serials.forget(name);
    } else if (isNew) {
      tables.declaration(name).ifPresent(serials::start);
    }
    return derives;
  }

  private void rename(CommentedStatement statement, SqlToken table, String renamed) {
    String name = table.unquoted();
    parts.read(name, statement);
    tables.close(name);
    PlannedQuery rows = parts.changes(statement, table).all();
    tables.forgetChanges(renamed);
    parts.addTable(
        renamed,
        rows.columnNames(),
        new ScriptPart.Heading("RENAME " + name + " TO " + renamed, statement.comments()),
        rows,
        List.of(name),
        renamed,
        ScriptPart.Output.NONE);
    tables.written(renamed);
  }

  private void update(CommentedStatement statement, SqlStatement.Update update) {
    List<TableDefinition> children =
        references(statement, update.table().unquoted())
            .map(keys -> keys.changedBy(update))
            .orElse(List.of());
    if (!children.isEmpty()) {
      children.forEach(child -> tables.lose(child.name(), statement.text()));
      throw cannotChange()
          .because("a foreign key passes it on to `" + children.get(0).name() + "`")
          .toException();
    }
    change(List.of(statement), update.table().last(), "updated", planner -> planner.update(update));
  }

  private void delete(CommentedStatement statement, SqlStatement.Delete delete) {
    Optional<Cascades> keys = references(statement, delete.table().unquoted());
    if (keys.filter(each -> each.reachedByDelete().contains(each.parent())).isPresent()) {
      throw cannotChange()
          .because("its foreign keys may pass it on any number of times")
          .toException();
    }
    change(
        List.of(statement), delete.table().last(), "remaining", planner -> planner.delete(delete));
    keys.stream()
        .flatMap(each -> each.afterDelete(statement.text().dialect()).stream())
        .forEach(action -> translate(action.at(statement.position())));
  }

  /** The foreign keys to a table, if they are in force. SQLite's are only on request. */
  private Optional<Cascades> references(CommentedStatement change, String table) {
    boolean enforced =
        Streams.findLast(
                statements.stream()
                    .limit(change.position())
                    .filter(each -> each.startsWith(KEY_SETTING)))
            .map(setting -> !setting.startsWith(KEY_SETTING + "(0|OFF|FALSE|NO)"))
            .orElse(change.text().dialect() != Dialect.SQLITE);
    return tables.referencesTo(table).filter(unused -> enforced);
  }

  /** Whether a statement has none of the clauses that only running it supports. */
  private static boolean isPlain(SqlStatement statement) {
    if (statement instanceof SqlStatement.InsertValues insert) {
      return insert.onConflict() == null && insert.clauses().isPlain();
    } else if (statement instanceof SqlStatement.InsertQuery insert) {
      return insert.onConflict() == null && insert.clauses().isPlain();
    } else if (statement instanceof SqlStatement.Update update) {
      return update.from() == null && update.clauses().isPlain();
    } else if (statement instanceof SqlStatement.AlterTable alter) {
      return !alter.view()
          && alter.actions().stream()
              .noneMatch(
                  action -> action instanceof Alteration.SetType change && change.using() != null);
    } else if (statement instanceof SqlStatement.Delete delete) {
      return delete.using() == null && delete.clauses().isPlain();
    }
    return !(statement instanceof SqlStatement.Truncate truncate && truncate.cascade());
  }

  /**
   * Defines the rows that a table has after some statements, under an alias that ends in a state.
   */
  private void change(
      List<CommentedStatement> run,
      SqlToken table,
      String state,
      Function<ChangePlanner, PlannedQuery> rows) {
    String name = table.unquoted();
    CommentedStatement first = run.get(0);
    if (tables.isView(name)) {
      tables.inputsOf(name).forEach(input -> tables.lose(input, first.text()));
      throw cannotChange().because("`" + name + "` is a view").toException();
    }
    List<String> inputs = first.tablesIn(first.text());
    inputs.forEach(input -> parts.read(input, first));
    tables.close(name);
    ChangePlanner planner = parts.changes(first, table);
    PlannedQuery plan = rows.apply(planner);
    if (first.parsed().statement() instanceof SqlStatement.Dml) {
      run.forEach(statement -> tables.mirror(statement, /* required= */ false));
    }
    List<String> comments = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (CommentedStatement statement : run) {
      comments.addAll(statement.commentsOutside(statement.text()));
      statement.text().text().lines().map(String::strip).forEach(notes::add);
    }
    notes.subList(Math.min(notes.size(), MAX_QUOTED_LINES), notes.size()).clear();
    notes.add("Pig never changes a file, so the new rows of " + name + " get a new alias.");
    String verb = first.code().get(0).text().toUpperCase(Locale.ROOT);
    parts.addTable(
        name,
        plan.columnNames(),
        new ScriptPart.Heading(verb + " " + name, comments, notes),
        plan,
        inputs,
        name + "_" + state,
        ScriptPart.Output.NONE);
    tables.written(name);
    changed.put(name, () -> parts.changes(first, table).all());
  }

  private static Diagnostic cannotChange() {
    return Diagnostic.error(ErrorCode.UNSUPPORTED, "Pig Latin cannot make this change to a table")
        .because("Pig only reads files and writes whole new ones")
        .fix("make a new table of the rows that you want, with `CREATE TABLE ... AS SELECT`");
  }
}
