package dev.duroc.latin.parse;

import com.google.common.base.Joiner;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.preprocess.ScriptParameters;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Statement;
import java.util.regex.Pattern;

/**
 * A Pig macro. Its body is kept as text, and is parsed again for each call with that call's
 * parameters.
 */
final class Macro {
  private final Statement.DefineMacro definition;

  /** The source text up to the body's closing brace, so that offsets into it are source offsets. */
  private final String toEndOfBody;

  Macro(Statement.DefineMacro definition) {
    this.definition = definition;
    Span body = definition.body();
    if (!body.text().startsWith("{") || !body.text().endsWith("}")) {
      throw SyntaxErrorContext.error("a macro's body cannot come from a parameter", body)
          .fix("put the macro in a file, and IMPORT that")
          .toException();
    }
    for (Name result : definition.results()) {
      String use = "\\$\\{?" + result + "\\b}?";
      if (!Pattern.compile(use + "\\s*(=(?!=)|,|(?i:IF|OTHERWISE)\\b)|(?i:DEFINE)\\s+" + use)
          .matcher(body.text())
          .find()) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT,
                "the macro `" + definition.name() + "` never defines its result `" + result + "`")
            .at(result.span())
            .fix("write `$" + result + " = ...;` in its body, or `RETURNS void`")
            .toException();
      }
    }
    toEndOfBody = body.source().text().substring(0, body.end() - 1);
  }

  /** The body without its braces, in a source that records the call site. */
  Span bodyFor(Statement.CallMacro call) {
    Span body = definition.body();
    return body.source().calledBy(call.span()).span(body.start() + 1, body.end() - 1);
  }

  StatementSplitter splitter() {
    StatementSplitter splitter = new StatementSplitter(toEndOfBody);
    splitter.resumeAt(definition.body().start() + 1);
    return splitter;
  }

  /** Returns the script's parameters, overridden by those of the call. */
  ScriptParameters parametersFor(Statement.CallMacro call, ScriptParameters script) {
    requireCount(
        call, "takes", "argument", definition.parameters().size(), call.arguments().size());
    requireCount(call, "returns", "relation", definition.results().size(), call.results().size());
    ScriptParameters callParameters = script.copy();
    for (int i = 0; i < call.arguments().size(); i++) {
      callParameters.put(definition.parameters().get(i).text(), call.arguments().get(i).value());
    }
    for (int i = 0; i < call.results().size(); i++) {
      callParameters.put(definition.results().get(i).text(), call.results().get(i).text());
    }
    return callParameters;
  }

  private void requireCount(
      Statement.CallMacro call, String verb, String noun, int wanted, int given) {
    if (wanted != given) {
      Joiner commas = Joiner.on(", ");
      String results =
          definition.results().isEmpty() ? "" : commas.join(definition.results()) + " = ";
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "the macro `"
                  + call.macro()
                  + "` "
                  + verb
                  + " "
                  + wanted
                  + " "
                  + noun
                  + (wanted == 1 ? "" : "s"))
          .at(call.span())
          .because("this call has " + given)
          .fix(
              "call it as `"
                  + results
                  + call.macro()
                  + "("
                  + commas.join(definition.parameters())
                  + ");`")
          .toException();
    }
  }
}
