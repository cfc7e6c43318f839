package dev.duroc.translate.pig;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.ScriptReader;
import dev.duroc.latin.preprocess.Parameters;
import dev.duroc.sql.Query;
import org.jspecify.annotations.Nullable;

/** Turns queries into scripts for stock Apache Pig 0.18, run in the data directory. */
public final class PigTranslator {
  private PigTranslator() {}

  /**
   * The script for a query, ending in a line break. It keeps the comments that lie within the span
   * that the query was prepared from.
   *
   * @param store where the script stores its rows, with tabs between fields; null to DUMP them
   * @throws DurocException naming the part of the query that has no translation
   */
  public static String translate(Query query, @Nullable String store) {
    try {
      String script = new Translation(query).run(store);
      requireParses(script);
      return script;
    } catch (DurocException e) {
      throw e.orAt(query.text());
    } catch (StackOverflowError e) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED, "the query is nested too deeply to translate")
          .at(query.text())
          .toException();
    }
  }

  private static void requireParses(String script) {
    Parameters none =
        new Parameters(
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
