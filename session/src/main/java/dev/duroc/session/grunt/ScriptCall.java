package dev.duroc.session.grunt;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Source;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.session.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * The script named by {@code run}, {@code exec} or {@code EXPLAIN -script}, with its parameters.
 */
public record ScriptCall(Source script, ScriptParameters parameters) {
  public static final int MAX_NESTING_DEPTH = 50;

  /**
   * Parses the arguments of a call. {@code -param} overrides {@code -param_file} regardless of
   * their order, and both apply only to this call.
   */
  public static ScriptCall of(
      Name command, List<String> words, ScriptParameters outer, Workspace workspace) {
    ScriptParameters parameters = outer.copy();
    List<String> assignments = new ArrayList<>();
    int next = 0;
    for (; next + 1 < words.size() && words.get(next).matches("-param(_file)?"); next += 2) {
      if (words.get(next).equals("-param")) {
        assignments.add(words.get(next + 1));
      } else {
        parameters.load(workspace.read(workspace.localDirectory(), words.get(next + 1)));
      }
    }
    if (next != words.size() - 1) {
      throw CommandErrors.usage(command + " [-param NAME=VALUE] [-param_file FILE] SCRIPT");
    }
    assignments.forEach(parameters::define);
    return new ScriptCall(workspace.read(workspace.localDirectory(), words.get(next)), parameters);
  }

  public static DurocException tooDeep(Source script) {
    return Diagnostic.error(ErrorCode.LIMIT_EXCEEDED, "scripts call each other too deeply")
        .because("the limit is " + MAX_NESTING_DEPTH + " levels")
        .fix("check that `" + script + "` does not run itself")
        .toException();
  }
}
