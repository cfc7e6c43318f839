package dev.duroc.latin;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.extension.UserCodeResolver.Registration;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;

/** Parses the arguments of a REGISTER command. */
final class RegisterParser {
  private RegisterParser() {}

  static Registration read(Statement.Command command) {
    List<StringLiteral> words = command.arguments();
    boolean using = words.size() >= 3 && words.get(1).value().equalsIgnoreCase("using");
    boolean named = using && words.size() == 5 && words.get(3).value().equalsIgnoreCase("as");
    if (words.size() == 1 || named || (using && words.size() == 3)) {
      return new Registration(
          words.get(0), using ? words.get(2) : null, named ? words.get(4) : null);
    }
    throw Diagnostic.error(
            ErrorCode.SYNTAX, words.isEmpty() ? "REGISTER needs a path" : "REGISTER takes one path")
        .at(command.span())
        .fix("write `REGISTER 'file.jar'`, or `REGISTER 'file.py' USING jython AS name`")
        .toException();
  }
}
