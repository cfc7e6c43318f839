package dev.duroc.latin.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Dialect;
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
 * Reads a script of Pig Latin, Grunt commands and SQL, one statement at a time. An IMPORT or a
 * macro call is followed by the statements that it expands to.
 *
 * <p>As in Pig, parameters are substituted in the whole script before anything runs, but each
 * statement is parsed only on demand, so a DUMP prints before a later error is found. Parameters
 * are not substituted in SQL. The last statement needs no semicolon.
 */
public final class ScriptReader {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_ADDED_STATEMENTS = 100_000;
  private static final int MAX_ADDED_CHARACTERS = 32 << 20;

  /** Receives details of preprocessing and parsing that are not needed to run the script. */
  public interface Observer {
    /** Receives the script's text, piece by piece, after parameter substitution. */
    default void substituted(String text) {}

    /** Receives each parsed statement, and its text after macro aliases are renamed. */
    default void expanded(Statement statement, Supplier<String> text) {}

    default boolean checksPigCompatibility() {
      return false;
    }

    default void reportPigIncompatibility(Diagnostic warning) {}
  }

  private static final Observer NO_OBSERVER = new Observer() {};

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
    this(script, parameters, macros, NO_OBSERVER);
  }

  /**
   * Substitutes the script's parameters, and adds those that it declares to {@code parameters}.
   *
   * @throws DurocException if a parameter has no value
   */
  public ScriptReader(
      Source script, ScriptParameters parameters, MacroRegistry macros, Observer observer) {
    this.parameters = parameters;
    this.macros = macros;
    this.observer = observer;
    if (observer.checksPigCompatibility()) {
      PigLexicalCompatibility.checkWhitespace(script, observer::reportPigIncompatibility);
    }
    pending.addAll(
        split(
            script.whole(),
            new StatementSplitter(script.text(), script.dialect()),
            parameters,
            ImmutableList.of(),
            0));
  }

  /**
   * Whether {@code text} is complete, so that a shell should run it instead of waiting for another
   * line.
   */
  public static boolean isComplete(String text, Dialect dialect) {
    StatementSplitter splitter = new StatementSplitter(text, dialect.orHeadingOf(text));
    boolean closed = true;
    for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
      closed = piece.closed();
    }
    return closed && !splitter.commentOpen();
  }

  /** Returns the offsets of {@code text} that are inside SQL. The text may be incomplete. */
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
   * @throws DurocException if it has a syntax error; reading can continue afterwards
   */
  public Statement next() {
    UnparsedStatement next = pending.remove();
    latest = next;
    Statement statement = next.parse(observer);
    Lists.reverse(
            statement instanceof Statement.CallMacro call
                ? expand(call, next)
                : registerMacros(statement, next))
        .forEach(pending::push);
    return statement;
  }

  /** The text of the statement that {@link #next} last tried to parse. */
  public String latestText() {
    return requireNonNull(latest).text();
  }

  /** The names that the latest statement defines, or would have defined had it been valid. */
  public List<String> latestNames() {
    return requireNonNull(latest).definedNames();
  }

  /** Applies a macro definition or an IMPORT, and returns the statements that this adds. */
  private List<UnparsedStatement> registerMacros(Statement statement, UnparsedStatement origin) {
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
      return checkExpansionLimits(
          split(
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
    if (origin.renamers().stream()
        .anyMatch(renamer -> renamer.macro().equals(call.macro().text()))) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "the macro `" + call.macro() + "` calls itself")
          .at(call.span())
          .fix("write the repeated steps out; nothing can end a macro's recursion")
          .toException();
    }
    ScriptParameters callParameters = macro.parametersFor(call, parameters);
    ImmutableList<MacroAliasRenamer> renamers =
        ImmutableList.<MacroAliasRenamer>builder()
            .add(macros.renamerFor(call))
            .addAll(origin.renamers())
            .build();
    return checkExpansionLimits(
        split(macro.bodyFor(call), macro.splitter(), callParameters, renamers, origin.depth() + 1),
        origin);
  }

  /**
   * Processes pending definitions and IMPORTs until the macro is found, since Pig allows them to
   * follow the call.
   */
  private void lookAheadFor(Name macro) {
    List<UnparsedStatement> skipped = new ArrayList<>();
    try {
      while (!pending.isEmpty() && !macros.has(macro)) {
        UnparsedStatement next = pending.remove();
        if (next.renamers().isEmpty() && next.definesOrImportsMacros()) {
          Lists.reverse(registerMacros(next.parse(observer), next)).forEach(pending::push);
        } else {
          skipped.add(next);
        }
      }
    } finally {
      Lists.reverse(skipped).forEach(pending::push);
    }
  }

  private List<UnparsedStatement> checkExpansionLimits(
      List<UnparsedStatement> added, UnparsedStatement origin) {
    if (origin.depth() >= MAX_DEPTH) {
      throw limitExceeded("macros and IMPORTs nest too deeply", MAX_DEPTH + " levels", origin);
    }
    addedStatements += added.size();
    added.forEach(each -> addedCharacters += each.piece().end() - each.piece().start());
    if (addedStatements > MAX_ADDED_STATEMENTS || addedCharacters > MAX_ADDED_CHARACTERS) {
      throw limitExceeded(
          "macros and IMPORTs add too much to this script",
          MAX_ADDED_STATEMENTS + " statements and " + MAX_ADDED_CHARACTERS + " characters",
          origin);
    }
    return added;
  }

  /** Discards the pending statements too, since every remaining call would fail in the same way. */
  private DurocException limitExceeded(String summary, String limit, UnparsedStatement origin) {
    pending.clear();
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, summary)
        .at(origin.span())
        .because("the limit is " + limit)
        .fix("split the work into several scripts")
        .toException();
  }

  private List<UnparsedStatement> split(
      Span text,
      StatementSplitter splitter,
      ScriptParameters values,
      ImmutableList<MacroAliasRenamer> renamers,
      int depth) {
    Source source = text.source();
    Observer activeObserver = depth == 0 ? observer : NO_OBSERVER;
    List<UnparsedStatement> statements = new ArrayList<>();
    int copied = text.start();
    for (Piece piece = splitter.next(); piece != null; piece = splitter.next()) {
      source = source.in(splitter.dialect());
      Span span = source.span(piece.start(), piece.end());
      activeObserver.substituted(source.text().substring(copied, piece.start()));
      copied = piece.end();
      if (piece.language() == StatementSplitter.Language.DIRECTIVE) {
        copied = Math.min(text.end(), values.declare(source, piece.start()));
        splitter.resumeAt(copied);
        continue;
      } else if (piece.language() == StatementSplitter.Language.OPEN_COMMENT) {
        statements.add(
            new UnparsedStatement(
                SubstitutedText.verbatim(source.whole()), piece, renamers, depth));
        continue;
      }
      boolean replaced =
          piece.language() == StatementSplitter.Language.PIG
              || piece.language() == StatementSplitter.Language.COMMAND;
      SubstitutedText expansion =
          replaced
              ? values.expand(span, splitter.comments(), splitter.directives())
              : SubstitutedText.verbatim(span);
      activeObserver.substituted(expansion.text());
      if (!replaced) {
        statements.add(new UnparsedStatement(expansion, piece.relativeToStart(), renamers, depth));
        continue;
      }
      // A parameter's value may contain statements, so the text is split again.
      StatementSplitter again = new StatementSplitter(expansion.text(), source.dialect());
      for (Piece part = again.next(); part != null; part = again.next()) {
        statements.add(
            new UnparsedStatement(
                expansion, piece.closed() ? part.asClosed() : part, renamers, depth));
      }
    }
    activeObserver.substituted(source.text().substring(copied, text.end()));
    return statements;
  }
}
