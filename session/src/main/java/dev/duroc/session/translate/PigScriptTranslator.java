package dev.duroc.session.translate;

import static java.util.stream.Collectors.joining;

import dev.duroc.algebra.FileFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.translate.sql.SqlTranslator;
import dev.duroc.translate.sql.scalar.TranslationErrors;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Binds a script's statements, and hands what it shows or stores to the translator.
 *
 * @param store the table to make of each DUMP, or null to make a query of it
 */
record PigScriptTranslator(
    SessionPlanner executor, SqlTranslator translator, @Nullable String store) {
  String translate(List<Statement> statements, boolean comments, Consumer<Diagnostic> warnings) {
    statements.forEach(statement -> translator.read(statement.span()));
    boolean registered = false;
    for (Statement statement : statements) {
      registered |=
          statement instanceof Statement.Command command
              && command.name().text().equals("register");
      try {
        add(statement);
      } catch (DurocException e) {
        throw explained(e.orAt(statement.span()), registered);
      }
    }
    if (statements.stream()
        .noneMatch(each -> each instanceof Statement.Dump || each instanceof Statement.Store)) {
      show(Name.of(Name.PREVIOUS), Span.NOWHERE);
    }
    return translator.finish(comments, warnings);
  }

  private void add(Statement statement) {
    if (statement instanceof Statement.Dump dump) {
      show(dump.alias(), dump.span());
    } else if (statement instanceof Statement.Store store) {
      store(store);
    } else if (statement instanceof Statement.Command command) {
      command(command);
    } else {
      executor.interpret(statement, warning -> {});
    }
  }

  private void show(OperatorInput input, Span statement) {
    BoundRelation rows = executor.relation(input).bound();
    if (store == null) {
      translator.dump(rows, statement);
    } else {
      translator.store(rows, statement, store, new FileFormat.PigStorage((byte) '\t'));
    }
  }

  /** A table has no layout, so a storer matters only to a LOAD that reads the rows back. */
  private void store(Statement.Store statement) {
    String storer = statement.using() == null ? "PigStorage" : statement.using().name().text();
    BoundRelation rows = executor.relation(statement.input()).bound();
    StatementAction command =
        storer.matches("(.*\\.)?(PigStorage|HCatStorer)")
            ? executor.interpret(statement, warning -> {})
            : null;
    if (command instanceof StatementAction.Insert insert) {
      translator.insert(rows, statement.span(), insert.table().value());
    } else {
      byte delimiter =
          command instanceof StatementAction.Store files ? files.options().delimiter() : 0;
      translator.store(
          rows, statement.span(), statement.path().value(), new FileFormat.PigStorage(delimiter));
    }
  }

  private void command(Statement.Command command) {
    String words = command.arguments().stream().map(word -> word.value()).collect(joining(" "));
    String name = command.name().text();
    boolean changesRows =
        words.matches("(pig\\.(datetime|default)|textinputformat)\\.(?!.* (UTC|\\+00:00)$).*");
    if (name.matches("run|exec|cd") ? !words.isEmpty() : name.equals("set") && changesRows) {
      throw TranslationErrors.of("`" + command.span().text() + "`")
          .because("it changes what later statements mean")
          .toException();
    } else if (!name.matches("register|set|exec|explain|illustrate")) {
      translator.leaveOut(command.span());
    }
  }

  /** No user's code is loaded, so the binder does not find it. */
  private static DurocException explained(DurocException failure, boolean registered) {
    Diagnostic error = failure.diagnostic();
    boolean unknown =
        error.code() == ErrorCode.UNKNOWN_FUNCTION
            && (registered || error.span().text().contains("."));
    return unknown || error.summary().startsWith("the script of a view")
        ? TranslationErrors.ofCode(error.span().text()).at(error.span()).toException()
        : failure;
  }
}
