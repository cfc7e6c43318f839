package dev.duroc.shell;

import static org.jline.utils.AttributedStyle.CYAN;
import static org.jline.utils.AttributedStyle.DEFAULT;
import static org.jline.utils.AttributedStyle.GREEN;
import static org.jline.utils.AttributedStyle.MAGENTA;
import static org.jline.utils.AttributedStyle.YELLOW;

import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Highlights the input as it is typed, each statement by the rules of its own language. */
final class ShellHighlighter extends DefaultHighlighter {
  @Override
  public AttributedString highlight(LineReader reader, String input) {
    // JLine's own highlighter marks a selection or a search, and escapes control characters.
    AttributedString plain = super.highlight(reader, input);
    if (!plain.equals(new AttributedString(input))) {
      return plain;
    }
    AttributedStringBuilder highlighted = new AttributedStringBuilder();
    boolean first = true;
    for (ShellToken token : ShellToken.in(input)) {
      String gap = input.substring(highlighted.length(), token.start());
      highlighted
          .append(gap)
          .append(token.text(), styleOf(token, first || gap.contains("\n"), input));
      first = token.text().equals(";");
    }
    return highlighted.append(input.substring(highlighted.length())).toAttributedString();
  }

  private static AttributedStyle styleOf(ShellToken token, boolean first, String input) {
    return switch (token.kind()) {
      case COMMENT -> DEFAULT.faint();
      case TEXT -> DEFAULT.foreground(YELLOW);
      case NUMBER -> DEFAULT.foreground(MAGENTA);
      case SYMBOL -> DEFAULT;
      case WORD -> {
        if (Keywords.of(token.sql()).contains(token.upperCase())
            || (first && Keywords.FIRST.contains(token.upperCase()))) {
          yield DEFAULT.foreground(GREEN);
        } else if (token.text().startsWith("$")) {
          yield DEFAULT.foreground(MAGENTA);
        }
        yield input.startsWith("(", token.end()) ? DEFAULT.foreground(CYAN) : DEFAULT;
      }
    };
  }
}
