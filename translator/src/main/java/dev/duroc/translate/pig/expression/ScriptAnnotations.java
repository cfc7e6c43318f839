package dev.duroc.translate.pig.expression;

import dev.duroc.latin.syntax.FunctionSpec;

/** What an expression may add to the script round it. Each thing is added only once. */
public interface ScriptAnnotations {
  /** Tells the reader, above the next statement, how Pig differs from SQL. */
  void note(String difference);

  /** Gives a function a short name at the top of the script. */
  void define(String name, FunctionSpec function);

  /** Keeps the machine's time zone, and its summer time, out of sums of dates. */
  void ignoreTimeZone();
}
