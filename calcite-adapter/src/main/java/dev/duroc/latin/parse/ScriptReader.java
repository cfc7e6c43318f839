package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.StatementSplitter.Piece;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.preprocess.SubstitutedText;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a script of Pig Latin, Grunt's commands and SQL, one statement at a time. An IMPORT or the
 * call of a macro is followed by the statements that it stands for.
 *
 * <p>As in Pig, the parameters of the whole script are replaced before anything runs, but each
 * statement is parsed only when it is asked for, so a DUMP prints before a later mistake is
 * noticed. Parameters are not replaced in SQL. The last statement needs no semicolon.
 */
public final class ScriptReader {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_ADDED_STATEMENTS = 100_000;
  private static final int MAX_ADDED_CHARACTERS = 32 << 20;

  /** Is told what running a script does not need to know. */
  public interface Observer {
    /** The script's text, piece by piece, with its parameters replaced. */
    default void substituted(String text) {}

    /** A statement that has been read, and its text with a macro's aliases renamed. */
    default void expanded(Statement statement, Supplier<String> text) {}

    default boolean checksForPig() {
      return false;
    }

    default void notInPig(Diagnostic warning) {}
  }

  private static final Observer NOBODY = new Observer() {};

  private final ScriptParameters parameters;
  private final MacroRegistry macros;
  private final Observer observer;
  private final Deque<UnparsedStatement> pending = new ArrayDeque<>();
  private final Set<String> imported = new HashSet<>();
  private final Map<String, Span> definedHere = new HashMap<>();
  private @Nullable UnparsedStatement latest;
  private long addedStatements;
  private long addedCharacters;

  public ScriptReader(Source script, ScriptParameters parameters) {
    this(script, parameters, MacroRegistry.withoutFiles());
  }

  public ScriptReader(Source script, ScriptParameters parameters, MacroRegistry macros) {
    this(script, parameters, macros, NOBODY);
  }

  /**
   * Replaces the script's parameters, and adds those that it declares to {@code parameters}.
   *
   * @throws DurocException if a parameter has no value
   */
  public ScriptReader(
      Source script, ScriptParameters parameters, MacroRegistry macros, Observer observer) {
    this.parameters = parameters;
    this.macros = macros;
    this.observer = observer;
    if (observer.checksForPig()) {
      PigLexicalCompatibility.checkBlanks(script, observer::notInPig);
    }
    pending.addAll(
        cut(
            script.whole(),
            new StatementSplitter(script.text()),
            parameters,
            ImmutableList.of(),
            0));
  }

  /** Whether a shell should run {@code text} now, and not wait for another line. */
  public static boolean isComplete(String text) {
    StatementSplitter splitter = new StatementSplitter(text);
    boolean closed = true;
    for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
      closed = piece.closed();
    }
    return closed && !splitter.commentOpen();
  }

  /** The offsets of a text, which need not be finished, that lie in SQL. */
  public static BitSet sqlIn(String text) {
    StatementSplitter splitter = new StatementSplitter(text);
    BitSet offsets = new BitSet();
    for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
      if (piece.language() == StatementSplitter.Language.SQL
          || piece.language() == StatementSplitter.Language.PIG_OVER_SQL) {
        offsets.set(piece.body(), piece.end());
      }
    }
    return offsets;
  }

  public boolean hasNext() {
    return !pending.isEmpty();
  }

  /**
   * Parses the next statement.
   *
   * @throws DurocException if it has a syntax error; reading can go on after it
   */
  public Statement next() {
    UnparsedStatement next = pending.remove();
    latest = next;
    Statement statement = next.parse(observer);
    Lists.reverse(
            statement instanceof Statement.CallMacro call
                ? expand(call, next)
                : takeMacros(statement, next))
        .forEach(pending::push);
    return statement;
  }

  /** The text of the statement that {@link #next} last tried to parse. */
  public String latestText() {
    return requireNonNull(latest).text();
  }

  /** The names that this statement defines, or was meant to. */
  public List<String> latestNames() {
    return requireNonNull(latest).defines();
  }

  /** Obeys the definition of a macro or an IMPORT, and returns the statements that this adds. */
  private List<UnparsedStatement> takeMacros(Statement statement, UnparsedStatement origin) {
    if (statement instanceof Statement.DefineMacro define) {
      Span earlier = definedHere.putIfAbsent(define.name().text(), define.span());
      if (earlier != null) {
        throw Diagnostic.error(
                ErrorCode.DUPLICATE_NAME, "two macros are called `" + define.name() + "`")
            .at(define.name().span())
            .because("the first is at " + earlier)
            .fix("rename or remove one")
            .toException();
      }
      macros.define(define);
    } else if (statement instanceof Statement.Import file && imported.add(file.path().value())) {
      Source source = macros.read(file.path());
      return counted(
          cut(
              source.whole(),
              new StatementSplitter(source.text()),
              parameters,
              ImmutableList.of(),
              origin.depth() + 1),
          origin);
    }
    return List.of();
  }

  private List<UnparsedStatement> expand(Statement.CallMacro call, UnparsedStatement origin) {
    if (!macros.has(call.macro())) {
      lookAheadFor(call.macro());
    }
    Macro macro = macros.get(call.macro());
    if (origin.masks().stream().anyMatch(mask -> mask.macro().equals(call.macro().text()))) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "the macro `" + call.macro() + "` calls itself")
          .at(call.span())
          .fix("write the repeated steps out; nothing can end a macro's recursion")
          .toException();
    }
    ScriptParameters own = macro.parametersFor(call, parameters);
    ImmutableList<MacroAliasRenamer> masks =
        ImmutableList.<MacroAliasRenamer>builder()
            .add(macros.maskFor(call))
            .addAll(origin.masks())
            .build();
    return counted(
        cut(macro.bodyFor(call), macro.splitter(), own, masks, origin.depth() + 1), origin);
  }

  /** Pig lets a macro be defined, or imported, further down than its call. */
  private void lookAheadFor(Name macro) {
    List<UnparsedStatement> passed = new ArrayList<>();
    try {
      while (!pending.isEmpty() && !macros.has(macro)) {
        UnparsedStatement next = pending.remove();
        if (next.masks().isEmpty() && next.bringsMacros()) {
          Lists.reverse(takeMacros(next.parse(observer), next)).forEach(pending::push);
        } else {
          passed.add(next);
        }
      }
    } finally {
      Lists.reverse(passed).forEach(pending::push);
    }
  }

  private List<UnparsedStatement> counted(List<UnparsedStatement> added, UnparsedStatement origin) {
    if (origin.depth() >= MAX_DEPTH) {
      throw tooMuch("macros and IMPORTs nest too deeply", MAX_DEPTH + " levels", origin);
    }
    addedStatements += added.size();
    added.forEach(each -> addedCharacters += each.piece().end() - each.piece().start());
    if (addedStatements > MAX_ADDED_STATEMENTS || addedCharacters > MAX_ADDED_CHARACTERS) {
      throw tooMuch(
          "macros and IMPORTs add too much to this script",
          MAX_ADDED_STATEMENTS + " statements and " + MAX_ADDED_CHARACTERS + " characters",
          origin);
    }
    return added;
  }

  /** Nothing more is read, or every call that is left would fail in the same way. */
  private DurocException tooMuch(String summary, String limit, UnparsedStatement origin) {
    pending.clear();
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, summary)
        .at(origin.span())
        .because("the limit is " + limit)
        .fix("split the work into several scripts")
        .toException();
  }

  private List<UnparsedStatement> cut(
      Span text,
      StatementSplitter splitter,
      ScriptParameters values,
      ImmutableList<MacroAliasRenamer> masks,
      int depth) {
    Source source = text.source();
    Observer told = depth == 0 ? observer : NOBODY;
    List<UnparsedStatement> statements = new ArrayList<>();
    int copied = text.start();
    for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
      Span span = source.span(piece.start(), piece.end());
      told.substituted(source.text().substring(copied, piece.start()));
      copied = piece.end();
      if (piece.language() == StatementSplitter.Language.DIRECTIVE) {
        copied = Math.min(text.end(), values.declare(source, piece.start()));
        splitter.resumeAt(copied);
        continue;
      } else if (piece.language() == StatementSplitter.Language.OPEN_COMMENT) {
        statements.add(
            new UnparsedStatement(SubstitutedText.verbatim(source.whole()), piece, masks, depth));
        continue;
      }
      boolean replaced =
          piece.language() == StatementSplitter.Language.PIG
              || piece.language() == StatementSplitter.Language.COMMAND;
      SubstitutedText expansion =
          replaced
              ? values.expand(span, splitter.comments(), splitter.directives())
              : SubstitutedText.verbatim(span);
      told.substituted(expansion.text());
      // A parameter's value may hold statements of its own, so the text is cut again.
      StatementSplitter again = splitter.forPart(expansion.text());
      for (Piece part = again.next(); part != null; part = again.next()) {
        statements.add(
            new UnparsedStatement(
                expansion, piece.closed() ? part.asClosed() : part, masks, depth));
      }
    }
    told.substituted(source.text().substring(copied, text.end()));
    return statements;
  }
}
