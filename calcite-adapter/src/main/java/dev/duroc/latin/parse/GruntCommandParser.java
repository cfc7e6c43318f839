package dev.duroc.latin.parse;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.parse.StatementSplitter.Piece;
import dev.duroc.latin.preprocess.SubstitutedText;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Parses Grunt commands, which are words on one line and need no grammar. */
final class GruntCommandParser {
  private static final Map<String, String> SHORT_FORMS =
      Map.of(
          "\\d", "dump", "\\de", "describe", "\\e", "explain", "\\i", "illustrate", "\\q", "quit");

  private GruntCommandParser() {}

  static Statement parse(SubstitutedText text, Piece piece) {
    Span span = text.span(piece.start(), piece.end());
    ImmutableList<StringLiteral> words = words(text, piece);
    String typed = words.get(0).value().toLowerCase(Locale.ROOT);
    String command = SHORT_FORMS.getOrDefault(typed, typed);
    ImmutableList<StringLiteral> arguments = words.subList(1, words.size());
    if (!PigKeywords.COMMANDS.contains(command.toUpperCase(Locale.ROOT))) {
      throw Diagnostic.error(ErrorCode.SYNTAX, "no command named `" + words.get(0).value() + "`")
          .at(words.get(0).span())
          .fix(
              command.startsWith("\\")
                  ? "the short forms are `\\d`, `\\de`, `\\e`, `\\i` and `\\q`"
                  : "put a space after the command's name, and no parentheses")
          .toException();
    }
    return switch (command) {
      case "dump" -> new Statement.Dump(span, alias("DUMP", span, arguments));
      case "describe" -> new Statement.Describe(span, alias("DESCRIBE", span, arguments));
      default -> new Statement.Command(span, new Name(words.get(0).span(), command), arguments);
    };
  }

  private static Name alias(String command, Span span, List<StringLiteral> arguments) {
    if (arguments.size() > 1) {
      throw Diagnostic.error(ErrorCode.SYNTAX, command + " takes one alias")
          .at(arguments.get(1).span().to(span.source().span(span.end(), span.end())))
          .fix("name each relation first, and give it a " + command + " of its own")
          .toException();
    }
    return arguments.isEmpty()
        ? new Name(span, Name.PREVIOUS)
        : new Name(arguments.get(0).span(), arguments.get(0).value());
  }

  private static ImmutableList<StringLiteral> words(SubstitutedText text, Piece piece) {
    return new StatementSplitter(text.text())
        .words(piece.start()).stream()
            .map(
                word ->
                    new StringLiteral(
                        text.span(word.start(), word.end()),
                        unquote(text, word.start(), word.end())))
            .collect(toImmutableList());
  }

  /** Removes the quotes from a word. As in a shell, they may enclose only part of it. */
  private static String unquote(SubstitutedText text, int start, int end) {
    StringBuilder word = new StringBuilder();
    char quote = 0;
    for (int i = start; i < end; i++) {
      char c = text.text().charAt(i);
      if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
        quote = quote == 0 ? c : 0;
      } else if (quote != 0 && c == '\\' && i + 1 < end) {
        char next = text.text().charAt(++i);
        int escaped = next == quote ? next : PigKeywords.unescape(next);
        word.append(escaped < 0 ? "\\" + next : Character.toString(escaped));
      } else {
        word.append(c);
      }
    }
    if (quote != 0) {
      throw PigSyntaxErrors.unterminatedString(text.span(start, start + 1));
    }
    return word.toString();
  }
}
