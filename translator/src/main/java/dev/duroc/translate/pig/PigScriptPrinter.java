package dev.duroc.translate.pig;

import com.google.common.collect.Lists;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.translate.print.StatementPrinter;
import java.util.ArrayList;
import java.util.List;

/** Lays out the paragraphs of a translated script, and records where each statement is. */
final class PigScriptPrinter {
  private final StringBuilder text = new StringBuilder();
  private final List<PigScript.Part> parts = new ArrayList<>();
  private final boolean withComments;

  private PigScriptPrinter(boolean withComments) {
    this.withComments = withComments;
  }

  static PigScript print(PigScriptBuilder script, boolean withComments) {
    PigScriptPrinter printer = new PigScriptPrinter(withComments);
    printer.comments(script.title());
    printer.comments(script.assumptions().lines(script.written().size() > 1));
    script.preamble().paragraphs().forEach(printer::paragraph);
    List<Statement> statements = Lists.transform(script.body(), Paragraph::statement);
    printer.body(
        script.style() == Style.TEXTBOOK
            ? Lists.transform(
                script.body(),
                each -> each.with(GuessedSchemas.withoutPlaceholder(each.statement(), statements)))
            : script.body());
    return printer.finish(script.comments().heading(), script.isGuarded());
  }

  private void comments(List<String> lines) {
    if (withComments) {
      lines.forEach(line -> text.append(StatementPrinter.comment(line)).append('\n'));
    }
  }

  /** Prints paragraphs, with a blank line before each section, comment and output. */
  private void body(List<Paragraph> paragraphs) {
    boolean first = true;
    for (Paragraph paragraph : paragraphs) {
      boolean standsApart =
          !paragraph.comments().isEmpty() || !(paragraph.statement() instanceof Statement.Assign);
      if (!text.isEmpty()
          && (first || !paragraph.heading().isEmpty() || (withComments && standsApart))) {
        text.append('\n');
      }
      paragraph(paragraph);
      first = false;
    }
  }

  /** Ends the script, with any comments that no statement follows. */
  private PigScript finish(List<String> lastComments, boolean guarded) {
    blankLineUnlessEmpty(lastComments);
    comments(lastComments);
    return new PigScript(text.toString(), parts, guarded);
  }

  private void paragraph(Paragraph paragraph) {
    comments(paragraph.heading());
    blankLineUnlessEmpty(paragraph.heading());
    comments(paragraph.comments());
    int start = text.length();
    text.append(StatementPrinter.print(paragraph.statement()));
    parts.add(new PigScript.Part(start, text.length(), List.copyOf(paragraph.sql())));
    text.append('\n');
  }

  private void blankLineUnlessEmpty(List<String> comments) {
    if (withComments && !comments.isEmpty()) {
      text.append('\n');
    }
  }
}
