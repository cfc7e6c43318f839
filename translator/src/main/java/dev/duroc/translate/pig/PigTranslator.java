package dev.duroc.translate.pig;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Translates SQL queries into one script for stock Apache Pig 0.18, to be run in the data
 * directory. Each query is a section. Sections share their LOADs and DEFINEs, and their aliases
 * never clash.
 *
 * <pre>{@code
 * PigTranslator translator = PigTranslator.exact(SqlTimeZone.UTC, data);
 * translator.add("CREATE VIEW heavy", List.of(), new Section(heavyPigs, "heavy", columns));
 * translator.dump(translator.add("Question 1", List.of(), new Section(names, "answer", null)));
 * String script = translator.finish(true).text();
 * }</pre>
 *
 * <p>A section keeps the SQL comments within the span that its query was prepared from. An
 * untranslatable construct is reported by a {@link DurocException}, after which the script is of no
 * use, though further sections can still be tried in it.
 */
public final class PigTranslator {
  private final PigScriptBuilder script;
  private final @Nullable GuardSelector selector;

  private PigTranslator(PigScriptBuilder script, @Nullable GuardSelector selector) {
    this.script = script;
    this.selector = selector;
  }

  /** Starts an exact script for a session in this time zone. */
  public static PigTranslator exact(SqlTimeZone zone, GivenData data) {
    return new PigTranslator(new PigScriptBuilder(zone, Style.EXACT, data), null);
  }

  /** Starts a textbook script, whose guards are chosen by trials on the data. */
  public static PigTranslator textbook(
      SqlTimeZone zone, GivenData data, TrialRunner runner, Consumer<Diagnostic> warnings) {
    return new PigTranslator(
        new PigScriptBuilder(zone, Style.TEXTBOOK, data),
        new GuardSelector(data, runner, warnings));
  }

  /**
   * Adds a section and returns the alias of its result, to pass to {@link #dump} or {@link #store}.
   *
   * @param label the section's heading, or null for none
   * @param notes the comments below the heading
   */
  public String add(@Nullable String label, List<String> notes, Section section) {
    if (notes.isEmpty()) {
      return write(label, section).alias();
    }
    script
        .comments()
        .addHeading(label == null ? notes : RelNodes.concat(List.of(heading(label)), notes));
    return write(null, section).alias();
  }

  /** The comment that labels a section. */
  public static String heading(String label) {
    return "==== " + label + " ====";
  }

  /** Adds {@code DUMP alias}. */
  public void dump(String alias) {
    script.add(new Statement.Dump(Span.NOWHERE, Name.of(alias)));
  }

  /** Adds {@code STORE alias INTO 'path'}. Without a storer, fields are separated by tabs. */
  public void store(String alias, String path, @Nullable FunctionSpec storer) {
    script.add(new Statement.Store(Span.NOWHERE, Name.of(alias), StringLiteral.of(path), storer));
  }

  /** Sets the comments above the LOAD of a table, if no section has read it yet. */
  public void setLoadComments(String table, List<String> comments) {
    script.setLoadComments(table, comments);
  }

  /** Puts comments above the next section. */
  public void addHeading(List<String> lines) {
    script.comments().addHeading(lines);
  }

  /** The script so far, with or without comments. */
  public PigScript finish(boolean comments) {
    PigScript finished = PigScriptPrinter.print(script, comments);
    requireParses(finished.text());
    return finished;
  }

  private PigRelation write(@Nullable String label, Section section) {
    PlannedQuery query = section.query();
    try {
      GuardSelector.Selection selection =
          section.select(
              () ->
                  selector == null
                      ? GuardSelector.Selection.ALL
                      : selector.select(section, guards -> alone(section, guards)));
      selection.assumed().forEach(script.assumptions()::add);
      return section.write(label, script, selection.guards().get());
    } catch (DurocException e) {
      throw e.orAt(query.text());
    } catch (StackOverflowError e) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply to translate")
          .at(query.text())
          .toException();
    }
  }

  /** A script of one section, without comments, that ends in DUMP. */
  private String alone(Section section, Guards guards) {
    PigScriptBuilder trial = script.another();
    trial.add(
        new Statement.Dump(Span.NOWHERE, Name.of(section.write(null, trial, guards).alias())));
    return PigScriptPrinter.print(trial, /* withComments= */ false).text();
  }

  private static void requireParses(String script) {
    ScriptParameters none =
        new ScriptParameters(
            (command, span) -> {
              throw new IllegalStateException("a translation ran the command " + command);
            });
    try {
      for (ScriptReader reader = new ScriptReader(new Source("translation", script), none);
          reader.hasNext(); ) {
        reader.next();
      }
    } catch (DurocException e) {
      if (e.diagnostic().code() == ErrorCode.LIMIT_EXCEEDED) {
        throw e.diagnostic().at(Span.NOWHERE).toException();
      }
      throw new IllegalStateException("a translation does not parse", e);
    }
  }
}
