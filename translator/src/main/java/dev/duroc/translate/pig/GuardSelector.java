package dev.duroc.translate.pig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RexTrees;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;

/**
 * Chooses the guards of a textbook script. It runs the query and its script on the given data, and
 * leaves a guard out only if the script still gives the query's rows.
 */
final class GuardSelector {
  /** The most input that one query is tried on. */
  static final long MAX_BYTES = 256 << 20;

  /** The most scripts that are tried for one query. The guards that remain are kept. */
  private static final int MAX_TRIALS = 24;

  /**
   * The guards of one query.
   *
   * @param assumed the omitted guards that would have changed the script
   */
  record Selection(Supplier<Guards> guards, List<Guard> assumed) {
    static final Selection ALL = new Selection(() -> Guards.keeping(guard -> true), List.of());
  }

  private static final byte[] ONE_LINE = "line\n".getBytes(UTF_8);

  /** The guards that a translation may keep without recording that it has. */
  private static final ImmutableList<Guard> UNRECORDED =
      ImmutableList.of(
          Guard.LETTER_CASE,
          Guard.SORT_CASE,
          Guard.WIDE_INTEGERS,
          Guard.SCALES,
          Guard.DECIMALS,
          Guard.SHORT_TEXT);

  private static final String NO_SCRIPT = "";

  private final GivenData data;
  private final TrialRunner runner;
  private final Consumer<Diagnostic> warnings;

  GuardSelector(GivenData data, TrialRunner runner, Consumer<Diagnostic> warnings) {
    this.data = data;
    this.runner = runner;
    this.warnings = warnings;
  }

  /**
   * Selects the guards for a section, whose script with given guards comes from {@code
   * translation}.
   */
  Selection select(Section section, Function<Guards, String> translation) {
    // Some queries translate only with a guard, and some only without one.
    Function<Guards, String> script =
        guards -> {
          try {
            return translation.apply(guards);
          } catch (DurocException e) {
            if (e.diagnostic().code() != ErrorCode.UNSUPPORTED) {
              throw e;
            }
            return NO_SCRIPT;
          }
        };
    List<String> paths =
        PlanWalker.nodes(section.runnablePlan()).stream()
            .filter(FileScan.class::isInstance)
            .map(scan -> ((FileScan) scan).location().path())
            .distinct()
            .toList();
    Supplier<Guards> fewest = Guards::forOwnNulls;
    if (paths.stream().noneMatch(data::isAssumed)) {
      // A trial cannot show that the clock's milliseconds are harmless, since it reads another
      // time.
      Predicate<Guard> kept =
          needed(section, paths, script).and(guard -> !guard.equals(Guard.CLOCK));
      fewest = () -> Guards.keeping(kept);
    }
    if (script.apply(fewest.get()).equals(NO_SCRIPT)) {
      fewest = () -> Guards.keeping(GuardSelector::staysUntried);
    }
    Guards chosen = fewest.get();
    String text = translation.apply(chosen);
    return new Selection(
        fewest,
        chosen.omitted().stream()
            .filter(
                omitted ->
                    !script
                        .apply(
                            Guards.keeping(guard -> guard.equals(omitted) || chosen.keeps(guard)))
                        .equals(text))
            .toList());
  }

  private Predicate<Guard> needed(
      Section section, List<String> paths, Function<Guards, String> script) {
    // A later query may tell '' from NULL, which a comparison of rows does not.
    Predicate<Guard> always =
        guard -> section.isReadAgain() && guard.kind() == Guard.Kind.EMPTY_FIELDS;
    String bare = script.apply(Guards.keeping(always));
    if (bare.equals(NO_SCRIPT) && script.apply(Selection.ALL.guards().get()).equals(NO_SCRIPT)) {
      return always;
    }
    if (paths.stream().mapToLong(data::sizeOf).sum() > MAX_BYTES) {
      return untried(section, "its tables have more than " + (MAX_BYTES >> 20) + " MB");
    }
    // The query reads no assumed file, but the script may build a row on one.
    Map<String, byte[]> files = new HashMap<>(data.unwrittenFiles());
    files.replaceAll((path, content) -> data.isAssumed(path) ? ONE_LINE : content);
    if (!paths.contains(SeedFile.OWN_FILE)) {
      files.put(SeedFile.OWN_FILE, ONE_LINE);
    }
    try {
      TrialRunner.Rows expected = runner.ofQuery(section.runnablePlan(), files);
      if (!bare.equals(NO_SCRIPT) && expected.areGivenBy(bare)) {
        return always;
      }
      String exact = script.apply(Selection.ALL.guards().get());
      if (exact.equals(NO_SCRIPT)) {
        // Only the bare script exists, and it is wrong, so the query is refused.
        return guard -> true;
      } else if (!expected.areGivenBy(exact)) {
        if (isRepeatable(section.runnablePlan())) {
          warnings.accept(differs(section));
        }
        expected = runner.ofScript(exact, files);
        if (!expected.areGivenBy(exact)) {
          return GuardSelector::staysUntried;
        }
      }
      return always.or(withoutNeedless(expected, exact, always, script));
    } catch (DurocException e) {
      if (e.diagnostic().code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return untried(section, e.diagnostic().summary());
    }
  }

  /** Starts from the exact script, and takes out one guard after another. */
  private static Predicate<Guard> withoutNeedless(
      TrialRunner.Rows expected,
      String exact,
      Predicate<Guard> always,
      Function<Guards, String> script) {
    Map<String, Boolean> verdicts = new HashMap<>(Map.of(exact, true, NO_SCRIPT, false));
    Set<Guard> omitted = new HashSet<>();
    Set<Guard> tried = new HashSet<>();
    Predicate<Guard> kept = guard -> !omitted.contains(guard);
    while (verdicts.size() < MAX_TRIALS) {
      Guards current = Guards.keeping(kept);
      String unused = script.apply(current);
      Optional<Guard> next =
          Stream.concat(UNRECORDED.stream(), current.written().stream())
              .filter(guard -> !tried.contains(guard) && !always.test(guard))
              .findFirst();
      if (next.isEmpty()) {
        break;
      }
      tried.add(next.get());
      omitted.add(next.get());
      if (!verdicts.computeIfAbsent(script.apply(Guards.keeping(kept)), expected::areGivenBy)) {
        omitted.remove(next.get());
      }
    }
    return kept;
  }

  /** Whether a plan neither reads the clock nor draws random values. */
  private static boolean isRepeatable(RelNode plan) {
    return PlanWalker.nodes(plan).stream()
        .allMatch(
            node ->
                RexTrees.find(
                        node,
                        part ->
                            part instanceof RexCall call
                                && (!call.getOperator().isDeterministic()
                                    || call.getOperator().isDynamicFunction()))
                    .isEmpty());
  }

  private Predicate<Guard> untried(Section section, String reason) {
    warnings.accept(
        Diagnostic.warning("the script keeps its guards, since the query could not be tried")
            .at(withoutComments(section.query().text()))
            .because(reason));
    return GuardSelector::staysUntried;
  }

  /** Whether a guard stays if there is no trial. Whether a file has quotes is known without one. */
  private static boolean staysUntried(Guard guard) {
    return guard.kind() != Guard.Kind.QUOTES && !guard.equals(Guard.CLOCK);
  }

  private static Diagnostic differs(Section section) {
    return Diagnostic.warning("on the given data, the script's rows are not the query's")
        .at(withoutComments(section.query().text()))
        .fix(
            "either the query leaves open which rows it takes, or see Limits in docs/translating.md");
  }

  /** A query's span starts where the statement before it ends, which is no place for a warning. */
  private static Span withoutComments(Span query) {
    return SqlLexer.tokenize(query).stream()
        .filter(token -> token.type() != SqlToken.Type.COMMENT)
        .findFirst()
        .map(first -> query.source().span(first.span().start(), query.end()))
        .orElse(query);
  }
}
