package dev.duroc.session.translate;

import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
import dev.duroc.latin.StatementAction;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.session.plan.SessionPlanner;
import dev.duroc.session.run.SessionState;
import dev.duroc.session.translate.TranslationOptions.Language;
import dev.duroc.session.workspace.SourceReader;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.translate.pig.PigScript;
import dev.duroc.translate.pig.Style;
import dev.duroc.translate.script.SqlScriptTranslator;
import dev.duroc.translate.sql.SqlTranslator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;

/**
 * Translates between SQL and Pig Latin. It samples the first rows of files, and runs nothing but
 * the trials of textbook style.
 */
public record SessionTranslator(SessionState session, Consumer<Diagnostic> warnings) {
  public Translation ofScript(Source source, TranslationOptions options) {
    SessionPlanner planner = session.newPlannerWithoutCode();
    List<Statement> statements = read(source, planner);
    List<Span> sql =
        statements.stream().filter(Statement.Sql.class::isInstance).map(Statement::span).toList();
    Optional<Statement> pig =
        statements.stream()
            .filter(each -> !(each instanceof Statement.Sql || each instanceof Statement.Command))
            .findFirst();
    if (pig.isEmpty() && sql.isEmpty()) {
      throw Diagnostic.error(ErrorCode.INVALID_STATEMENT, "there is nothing to translate")
          .toException();
    } else if (pig.isPresent() && !sql.isEmpty()) {
      throw Diagnostic.unsupported("translating a script that mixes both languages")
          .at(options.to() == Language.PIG ? pig.get().span() : sql.get(0))
          .fix("translate its SQL and its Pig Latin separately")
          .toException();
    } else if (pig.isPresent()) {
      if (options.style() != Style.EXACT) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT,
                "a style is for translating SQL, and this is Pig Latin")
            .fix("leave the style out")
            .toException();
      }
      return new Translation(
          options.to() == Language.PIG
              ? source.text()
              : new PigScriptTranslator(
                      planner, translator(target(options.dialect())), options.store())
                  .translate(statements, options.comments(), warnings),
          false);
    } else if (Dialect.named(options.dialect().name()).isEmpty()) {
      throw Diagnostic.unsupported("reading the SQL of " + options.dialect())
          .because("Duroc only writes it, for a script of Pig Latin")
          .fix("leave the dialect out")
          .toException();
    } else if (options.to() == Language.SQL) {
      return new Translation(source.text(), false);
    }
    for (Statement statement : statements) {
      if (statement instanceof Statement.Command command
          && command.name().text().equals("set")
          && planner.interpret(command, warnings) instanceof StatementAction.Set set) {
        session.set(set);
      }
    }
    PigScript script = toPig(sql, planner, options);
    return new Translation(script.text(), script.guarded());
  }

  /** Starts again if a trial shows that types inferred from the first rows do not fit the rest. */
  private PigScript toPig(List<Span> sql, SessionPlanner planner, TranslationOptions options) {
    EngineTrialRunner trials =
        options.style() == Style.TEXTBOOK ? new EngineTrialRunner(session) : null;
    List<Diagnostic> found = new ArrayList<>();
    try {
      PigScript script =
          SqlScriptTranslator.translate(
              sql,
              planner.sql(),
              session.settings().sqlTimeZone(),
              options.store(),
              options.comments(),
              trials,
              found::add);
      if (trials == null || !trials.typesChanged()) {
        return script;
      }
      found.clear();
      return toPig(sql, planner, options);
    } finally {
      found.forEach(warnings);
    }
  }

  /**
   * Translates SQL to a Pig script, recording the SQL clauses that each Pig statement comes from.
   */
  public PigScript ofQueries(Source source) {
    SessionPlanner planner = session.newPlannerWithoutCode();
    List<Span> sql = Lists.transform(read(source, planner), Statement::span);
    return SqlScriptTranslator.translate(
        sql,
        planner.sql(),
        session.settings().sqlTimeZone(),
        null,
        /* comments= */ true,
        /* textbook= */ null,
        warnings);
  }

  /** Translates an alias to SQL. */
  public String ofAlias(SqlStatement.TranslateAlias request, SessionPlanner planner) {
    SqlTranslator translator =
        translator(
            request
                .dialect()
                .map(name -> TargetDialect.named(name.unquoted()))
                .orElseGet(() -> target(TargetDialect.DUROC)));
    planner.historySpans().forEach(translator::addStatement);
    Name alias = new Name(request.alias().span(), request.alias().unquoted());
    translator.dump(planner.relation(alias).bound(), Span.NOWHERE);
    return translator.finish(/* comments= */ true, warnings);
  }

  /** Translates a query to Pig Latin. */
  public String ofQuery(ParsedSql query, SessionPlanner planner) {
    Span text = query.span();
    Set<String> sessionNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    sessionNames.addAll(planner.names());
    sessionNames.addAll(planner.sql().namespace().temporary().schema().names());
    if (query.tables().stream().anyMatch(table -> sessionNames.contains(table.last().unquoted()))
        && planner.sql().readsSession(text)) {
      throw Diagnostic.unsupported("translating a query over an alias or a temporary table")
          .at(text)
          .because("a script for Pig could not load it")
          .toException();
    }
    Span alone =
        new Source(text.source().name(), blankedBefore(text))
            .in(text.dialect())
            .span(text.start(), text.end());
    return SqlScriptTranslator.translate(
            List.of(alone),
            planner.sql(),
            session.settings().sqlTimeZone(),
            null,
            /* comments= */ true,
            /* textbook= */ null,
            warnings)
        .text();
  }

  /** The text of a span, padded with blanks so that it keeps its line and column. */
  private static String blankedBefore(Span text) {
    return text.source().text().substring(0, text.start()).replaceAll("[^\\n]", " ") + text.text();
  }

  private List<Statement> read(Source source, SessionPlanner planner) {
    ScriptReader reader =
        new ScriptReader(
            session.settings().inDialect(source),
            session
                .parameters()
                .withCommandRunner(
                    (command, span) -> {
                      throw Diagnostic.error(
                              ErrorCode.FORBIDDEN, "a translation runs no command in backticks")
                          .at(span)
                          .fix(
                              "write the value itself, or use `%default` and give it with `-param`")
                          .toException();
                    }),
            planner.macros());
    List<Statement> statements = new ArrayList<>();
    while (reader.hasNext()) {
      statements.add(reader.next());
      SourceReader.requireDecoded(Util.last(statements).span());
    }
    return statements;
  }

  /** Unless another is asked for, SQL is written in the dialect that the session reads. */
  private TargetDialect target(TargetDialect asked) {
    Dialect read = session.settings().dialect();
    return asked != TargetDialect.DUROC || read.isDefault()
        ? asked
        : TargetDialect.named(read.flag());
  }

  private SqlTranslator translator(TargetDialect dialect) {
    return new SqlTranslator(dialect, this::widthOf);
  }

  /** The maximum number of fields in the first lines of a LOAD's first file. */
  private OptionalInt widthOf(BoundOperator.Load load) {
    if (!(load.format() instanceof FileFormat.PigStorage format)) {
      return load.format() instanceof FileFormat.Lines ? OptionalInt.of(1) : OptionalInt.empty();
    }
    Storage storage = session.workspace().storage();
    try {
      Optional<InputFile> file =
          storage.list(load.location()).stream().filter(each -> each.size() > 0).findFirst();
      try (InputStream bytes =
          file.isEmpty() ? InputStream.nullInputStream() : storage.open(file.get(), 0)) {
        int others = format.tag() == FileFormat.Tag.NONE ? 1 : 2;
        return new String(bytes.readNBytes(1 << 20), StandardCharsets.ISO_8859_1)
            .lines()
            .mapToInt(
                line -> others + StringUtils.countMatches(line, (char) (format.delimiter() & 0xff)))
            .max();
      }
    } catch (IOException | DurocException unreadable) {
      return OptionalInt.empty();
    }
  }
}
