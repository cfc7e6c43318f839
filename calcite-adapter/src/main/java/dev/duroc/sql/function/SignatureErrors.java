package dev.duroc.sql.function;

import static java.util.stream.Collectors.joining;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.TypeNames;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.commons.lang3.StringUtils;

/** The error for a call that matches none of its function's signatures. */
final class SignatureErrors {
  private SignatureErrors() {}

  static DurocException mismatch(
      String function, List<Overload> overloads, List<RelDataType> arguments) {
    if (function.equals("TIMEZONE")
        && arguments.stream().anyMatch(type -> TypeFamily.of(type) == TypeFamily.TIME)) {
      return Diagnostic.unsupported("a TIME with AT TIME ZONE")
          .because("it gives a TIME WITH TIME ZONE")
          .fix("add a date to it first")
          .toException();
    }
    List<String> given =
        arguments.stream()
            .map(
                type ->
                    TypeFamily.of(type) == TypeFamily.OTHER
                        ? TypeNames.of(type)
                        : TypeFamily.of(type).label())
            .toList();
    String name = StringUtils.removeStart(function, '$');
    boolean operator = !Character.isLetter(name.charAt(0));
    String summary =
        (operator ? "`" + name + "`" : name)
            + " cannot take "
            + (given.isEmpty() ? "no arguments" : String.join(operator ? " and " : ", ", given));
    Diagnostic error = Diagnostic.error(ErrorCode.TYPE_MISMATCH, summary);
    if (!operator) {
      error =
          error.because(
              "it is "
                  + overloads.stream().map(Overload::toString).distinct().collect(joining(" or ")));
    }
    if (function.equals("+") && given.contains("text")) {
      return error
          .fix("to join text, write `||`; to add it, cast it: `CAST(x AS DECIMAL)`")
          .toException();
    }
    if (function.equals("&&")) {
      return error
          .fix("it tests whether arrays overlap; to join conditions, write `AND`")
          .toException();
    }
    boolean rightCount = overloads.stream().anyMatch(o -> o.parameters().size() == given.size());
    return (rightCount ? error.fix("convert a value with `CAST(x AS type)`") : error).toException();
  }
}
