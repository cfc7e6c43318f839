package dev.duroc.translate.print;

import static java.util.stream.Collectors.joining;

import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** Prints the kinds of Pig Latin statement that a translation can contain, and their comments. */
public final class StatementPrinter {
  private static final String COMMENT_MARK = "-- ";

  private StatementPrinter() {}

  /** Prints a statement, with its semicolon but no final line break. */
  public static String print(Statement statement) {
    if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Operator.Foreach foreach
        && !foreach.steps().isEmpty()) {
      return block(assign.alias(), foreach);
    }
    if (statement instanceof Statement.Command command && command.name().text().equals("sh")) {
      return "sh " + command.arguments().get(0).value();
    }
    return layout(statement).append(";").render(0);
  }

  /** Formats {@code text} as comment lines, sanitised so that nothing in it can end the comment. */
  public static String comment(String text) {
    // Pig's scanner would turn a Unicode escape into the character, even into a line break.
    String safe =
        text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ").replace("\\u", "\\ u").stripTrailing();
    return WordUtils.wrap(safe, PrettyDoc.WIDTH - COMMENT_MARK.length(), "\n", true)
        .lines()
        .map(line -> COMMENT_MARK + line)
        .collect(joining("\n", safe.isEmpty() ? "--" : "", ""));
  }

  private static PrettyDoc layout(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      return OperatorPrinter.print(assign.value()).prepend(assign.alias() + " = ");
    } else if (statement instanceof Statement.Dump dump) {
      return PrettyDoc.text("DUMP " + dump.alias());
    } else if (statement instanceof Statement.Assert check && check.message() != null) {
      return PrettyDoc.fill(
          List.of(
              ExpressionPrinter.print(check.condition())
                  .prepend("ASSERT " + OperatorPrinter.name(check.input()) + " BY ")
                  .append(","),
              PrettyDoc.text(PigKeywords.quote(check.message().value()))));
    } else if (statement instanceof Statement.Store store) {
      PrettyDoc into =
          PrettyDoc.text(
              "STORE "
                  + OperatorPrinter.name(store.input())
                  + " INTO "
                  + PigKeywords.quote(store.path().value()));
      return store.using() == null
          ? into
          : PrettyDoc.fill(
              List.of(into, OperatorPrinter.function(store.using()).prepend("USING ")));
    } else if (statement instanceof Statement.DefineFunction define) {
      return OperatorPrinter.function(define.function()).prepend("DEFINE " + define.name() + " ");
    } else if (statement instanceof Statement.Command command
        && command.name().text().equals("set")) {
      List<StringLiteral> arguments = command.arguments();
      return PrettyDoc.text(
          "SET " + arguments.get(0).value() + " " + PigKeywords.quote(arguments.get(1).value()));
    }
    throw new IllegalArgumentException("a translation cannot contain " + statement);
  }

  private static String block(Name alias, Operator.Foreach foreach) {
    List<PrettyDoc> inside = new ArrayList<>();
    for (Operator.Step step : foreach.steps()) {
      inside.add(OperatorPrinter.print(step.value()).prepend(step.alias() + " = "));
    }
    inside.add(OperatorPrinter.generate("GENERATE", foreach.items()));
    return inside.stream()
        .map(line -> line.append(";").render(PrettyDoc.INDENT))
        .collect(
            joining(
                "\n",
                alias + " = FOREACH " + OperatorPrinter.name(foreach.input()) + " {\n",
                "\n};"));
  }
}
