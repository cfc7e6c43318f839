package dev.duroc.shell;

import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.impl.DefaultParser;
import sqlline.SqlLineParser;

/** Decides whether Enter runs the input or starts a continuation line, and what Tab completes. */
final class ShellParser extends SqlLineParser {
  private final Shell shell;

  ShellParser(Shell shell) {
    super(shell);
    this.shell = shell;
  }

  @Override
  public ParsedLine parse(String input, int cursor, ParseContext context) {
    if (!shell.takes(input)) {
      return super.parse(input, cursor, context);
    } else if (context == ParseContext.COMPLETE) {
      return CompletionContext.in(input, cursor);
    } else if (!shell.isComplete(input)) {
      throw new EOFError(-1, -1, "the statement has not ended", "...");
    }
    return new DefaultParser().parse(input, cursor, ParseContext.COMPLETE);
  }
}
