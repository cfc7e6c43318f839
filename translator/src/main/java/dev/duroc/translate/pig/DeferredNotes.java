package dev.duroc.translate.pig;

import dev.duroc.dialect.Dialect;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.translate.pig.expression.ForeignLetters;
import dev.duroc.translate.pig.expression.Guards;
import dev.duroc.translate.pig.expression.ScriptAnnotations;
import java.util.List;

/**
 * A script's annotations, except that notes are collected in {@code later}, for a statement that
 * has not been written yet.
 */
record DeferredNotes(PigScriptBuilder script, List<String> later) implements ScriptAnnotations {
  @Override
  public void note(String difference) {
    later.add(difference);
  }

  @Override
  public void caveat(String difference) {
    if (script.style() == Style.EXACT) {
      note(difference);
    }
  }

  @Override
  public ForeignLetters letters() {
    return script.letters();
  }

  @Override
  public Guards guards() {
    return script.guards();
  }

  @Override
  public Dialect dialect() {
    return script.dialect();
  }

  @Override
  public void define(String name, FunctionSpec function) {
    script.define(name, function);
  }

  @Override
  public void ignoreTimeZone() {
    script.ignoreTimeZone();
  }

  @Override
  public void requireUtc() {
    script.requireUtc();
  }
}
