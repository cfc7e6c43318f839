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

/** Prints the statements that a translation may hold, and its comments. */
public final class StatementPrinter {
  private static final String COMMENT_MARK = "-- ";

  private StatementPrinter() {}

  /** The statement's lines, with its semicolon and no line break after that. */
  public static String print(Statement statement) {
    if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Operator.Foreach foreach
        && !foreach.steps().isEmpty()) {
      return block(assign.alias(), foreach);
    }
    return layout(statement).then(";").render(0);
  }

  /** Lines of comment that hold {@code text}, from which nothing in it can escape. */
  public static String comment(String text) {
    // Pig's scanner would turn a Unicode escape into the character, even into a line break.
    String safe =
        text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ").replace("\\u", "\\ u").stripTrailing();
    return WordUtils.wrap(safe, PrettyPrinter.WIDTH - COMMENT_MARK.length(), "\n", true)
        .lines()
        .map(line -> COMMENT_MARK + line)
        .collect(joining("\n", safe.isEmpty() ? "--" : "", ""));
  }

  private static PrettyPrinter layout(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      return OperatorPrinter.print(assign.value()).after(assign.alias() + " = ");
    } else if (statement instanceof Statement.Dump dump) {
      return PrettyPrinter.text("DUMP " + dump.alias());
    } else if (statement instanceof Statement.Store store) {
      PrettyPrinter into =
          PrettyPrinter.text(
              "STORE "
                  + OperatorPrinter.name(store.input())
                  + " INTO "
                  + PigKeywords.quote(store.path().value()));
      return store.using() == null
          ? into
          : PrettyPrinter.fill(
              List.of(into, OperatorPrinter.function(store.using()).after("USING ")));
    } else if (statement instanceof Statement.DefineFunction define) {
      return OperatorPrinter.function(define.function()).after("DEFINE " + define.name() + " ");
    } else if (statement instanceof Statement.Command command
        && command.name().text().equals("set")) {
      List<StringLiteral> arguments = command.arguments();
      return PrettyPrinter.text(
          "SET " + arguments.get(0).value() + " " + PigKeywords.quote(arguments.get(1).value()));
    }
    throw new IllegalArgumentException("no translation holds " + statement);
  }

  private static String block(Name alias, Operator.Foreach foreach) {
    List<PrettyPrinter> inside = new ArrayList<>();
    for (Operator.Step step : foreach.steps()) {
      inside.add(OperatorPrinter.print(step.value()).after(step.alias() + " = "));
    }
    inside.add(OperatorPrinter.generate("GENERATE", foreach.items()));
    return inside.stream()
        .map(line -> line.then(";").render(PrettyPrinter.INDENT))
        .collect(
            joining(
                "\n",
                alias + " = FOREACH " + OperatorPrinter.name(foreach.input()) + " {\n",
                "\n};"));
  }
}
