package dev.duroc.translate.pig.expression;

import dev.duroc.dialect.Dialect;
import dev.duroc.latin.syntax.FunctionSpec;

/**
 * The notes, DEFINEs and settings that translating an expression can add to the enclosing script.
 * Each is added only once.
 */
public interface ScriptAnnotations {
  /** Adds a comment above the next statement that explains how Pig differs from SQL. */
  void note(String difference);

  /** Adds a note on a difference that remains in the script. Textbook style leaves it out. */
  void caveat(String difference);

  /** The dialect of the query. */
  Dialect dialect();

  ForeignLetters letters();

  /** The guards to write. */
  Guards guards();

  /** Adds a DEFINE at the top of the script, which gives a function a short name. */
  void define(String name, FunctionSpec function);

  /** Prevents the machine's time zone and daylight saving time from affecting date arithmetic. */
  void ignoreTimeZone();

  /** Makes the script compute instants in UTC, or fails if that is not the session's zone. */
  void requireUtc();
}
