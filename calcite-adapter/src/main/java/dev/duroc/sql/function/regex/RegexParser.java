package dev.duroc.sql.function.regex;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.regex.RegexFragment.Preference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates a pattern from PostgreSQL's advanced regular expressions to Java's syntax. */
final class RegexParser {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_BOUND = 255;

  private static final String AFTER_WORD = "(?<=" + CharacterClasses.WORD + ")";
  private static final String NOT_AFTER_WORD = "(?<!" + CharacterClasses.WORD + ")";
  private static final String BEFORE_WORD = "(?=" + CharacterClasses.WORD + ")";
  private static final String NOT_BEFORE_WORD = "(?!" + CharacterClasses.WORD + ")";
  private static final String WORD_START = NOT_AFTER_WORD + BEFORE_WORD;
  private static final String WORD_END = AFTER_WORD + NOT_BEFORE_WORD;

  private final RegexScanner in;
  private final RegexOptions options;
  private final Set<Integer> closedGroups = new HashSet<>();
  private int groups;
  private int depth;
  private int lookarounds;

  private RegexParser(String source, RegexOptions options) {
    this.in = new RegexScanner(source, options);
    this.options = options;
  }

  static RegexFragment parse(String source, RegexOptions options) {
    if (options.syntax() == RegexOptions.Syntax.LITERAL) {
      return RegexFragment.sequence(source.codePoints().mapToObj(RegexParser::literal).toList());
    }
    RegexParser parser = new RegexParser(source, options);
    RegexFragment pattern = parser.alternation();
    if (parser.in.peek() != RegexScanner.END) {
      throw parser.in.invalid("a `)` closes nothing");
    }
    return pattern;
  }

  private RegexFragment alternation() {
    List<RegexFragment> branches = new ArrayList<>();
    do {
      List<RegexFragment> parts = new ArrayList<>();
      in.skipIgnored();
      while (in.peek() != RegexScanner.END && in.peek() != '|' && in.peek() != ')') {
        RegexFragment constraint = constraint();
        parts.add(constraint != null ? constraint : quantified(atom()));
        in.skipIgnored();
      }
      branches.add(RegexFragment.sequence(parts));
    } while (in.accept("|"));
    return RegexFragment.alternation(branches);
  }

  /** Reads something that matches no characters, or returns null if something else is next. */
  private @Nullable RegexFragment constraint() {
    if (in.accept("^")) {
      return RegexFragment.constraint(options.anchorsMatchLines() ? "(?<![^\\n])" : "^");
    } else if (in.accept("$")) {
      return options.anchorsMatchLines()
          ? RegexFragment.constraint("(?![^\\n])")
          : RegexFragment.endOfText();
    } else if (in.accept("\\A")) {
      return RegexFragment.constraint("^");
    } else if (in.accept("\\Z")) {
      return RegexFragment.endOfText();
    } else if (in.accept("\\m") || in.accept("[[:<:]]")) {
      return RegexFragment.constraint(WORD_START);
    } else if (in.accept("\\M") || in.accept("[[:>:]]")) {
      return RegexFragment.constraint(WORD_END);
    } else if (in.accept("\\y")) {
      return RegexFragment.constraint("(?:" + WORD_START + "|" + WORD_END + ")");
    } else if (in.accept("\\Y")) {
      return RegexFragment.constraint("(?!" + WORD_START + "|" + WORD_END + ")");
    }
    for (String opening : List.of("(?=", "(?!", "(?<=", "(?<!")) {
      if (in.accept(opening)) {
        return lookaround(opening);
      }
    }
    return null;
  }

  private RegexFragment lookaround(String opening) {
    lookarounds++;
    RegexFragment body = groupBody();
    lookarounds--;
    if (opening.contains("<") && body.maxLength() == RegexFragment.UNBOUNDED) {
      throw Diagnostic.unsupported("a lookbehind of unlimited length in a regular expression")
          .fix("give its repetitions a limit, such as `{1,20}`")
          .toException();
    }
    return RegexFragment.constraint(opening + body.java() + ")");
  }

  private RegexFragment groupBody() {
    if (++depth > MAX_DEPTH) {
      throw Diagnostic.error(
              ErrorCode.LIMIT_EXCEEDED,
              "a regular expression's parentheses nest over " + MAX_DEPTH + " deep")
          .toException();
    }
    RegexFragment body = alternation();
    if (!in.accept(")")) {
      throw in.invalid("a `(` is not closed");
    }
    depth--;
    return body;
  }

  private RegexFragment atom() {
    if (in.accept("(?:") || (lookarounds > 0 && in.accept("("))) {
      return groupBody().parenthesized();
    } else if (in.accept("(")) {
      int group = ++groups;
      RegexFragment body = groupBody();
      closedGroups.add(group);
      return body.captured(group);
    } else if (in.accept("[")) {
      return RegexFragment.character(in.bracketExpression());
    } else if (in.accept(".")) {
      return RegexFragment.character(options.dotStopsAtNewline() ? "[^\\n]" : ".");
    } else if (in.accept("\\")) {
      return escape();
    } else if ("*+?".indexOf(in.peek()) >= 0 || in.acceptBound()) {
      throw in.invalid("a quantifier has nothing to repeat");
    }
    return literal(in.next());
  }

  private RegexFragment escape() {
    String members = CharacterClasses.shorthand(in.peek());
    if (members != null) {
      in.next();
      return RegexFragment.character(members);
    }
    int group = in.backReference(groups);
    if (group == 0) {
      return literal(in.escapedCharacter());
    } else if (!closedGroups.contains(group) || lookarounds > 0) {
      throw in.invalid("`\\" + group + "` cannot refer to a group here");
    }
    return RegexFragment.backReference(group);
  }

  private RegexFragment quantified(RegexFragment atom) {
    in.skipIgnored();
    if (in.accept("*")) {
      return repeated(atom, 0, RegexFragment.UNBOUNDED);
    } else if (in.accept("+")) {
      return repeated(atom, 1, RegexFragment.UNBOUNDED);
    } else if (in.accept("?")) {
      return repeated(atom, 0, 1);
    } else if (!in.acceptBound()) {
      return atom;
    }
    int min = count();
    boolean range = in.accept(",");
    in.skipIgnored();
    int max = !range ? min : in.isDigit(10) ? count() : RegexFragment.UNBOUNDED;
    if (!in.accept("}") || min > max) {
      throw in.invalid("a bound is not `{m}`, `{m,}` or `{m,n}` with m at most n");
    } else if (!range) {
      in.accept("?");
      return atom.repeat(min, min, Preference.NONE);
    }
    return repeated(atom, min, max);
  }

  private int count() {
    int count = in.number(10, 1, Integer.MAX_VALUE);
    if (count > MAX_BOUND) {
      throw in.invalid("a bound is over " + MAX_BOUND);
    }
    in.skipIgnored();
    return count;
  }

  private RegexFragment repeated(RegexFragment atom, int min, int max) {
    return atom.repeat(min, max, in.accept("?") ? Preference.SHORTEST : Preference.LONGEST);
  }

  private static RegexFragment literal(int character) {
    return RegexFragment.character(CharacterClasses.literal(character, false));
  }
}
