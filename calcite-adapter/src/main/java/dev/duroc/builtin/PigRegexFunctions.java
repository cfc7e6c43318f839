package dev.duroc.builtin;

import static dev.duroc.builtin.Builtin.function;
import static dev.duroc.builtin.Builtin.overload;
import static dev.duroc.builtin.type.PigType.CHARARRAY;
import static dev.duroc.builtin.type.PigType.INT;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.value.Bag;
import dev.duroc.value.InterruptibleCharSequence;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The builtins that search and split strings, mostly with Java regular expressions. */
public final class PigRegexFunctions {
  /** {@code (text, pattern)}: Pig's MATCHES, which matches the whole string. */
  public static final JavaMethodOperator MATCHES =
      JavaMethodOperator.of("MATCHES", PigRegexFunctions.class, "matches");

  /**
   * MATCHES for a pattern that may have been meant for LIKE. The bound constant is the warning to
   * report.
   */
  public static final JavaMethodOperator MATCHES_WITH_LIKE_WARNING =
      JavaMethodOperator.of("MATCHES", PigRegexFunctions.class, "matchesOrWarns");

  private static final Class<?> HERE = PigRegexFunctions.class;
  private static final Pattern WHITESPACE = Pattern.compile("\\s");
  private static final long TOKEN_DELIMITERS =
      1L << ' ' | 1L << '"' | 1L << ',' | 1L << '(' | 1L << ')' | 1L << '*';

  static final List<Builtin> BUILTINS =
      List.of(
          function("REPLACE(text, regex, replacement)", "The text with every match replaced.")
              .takes(CHARARRAY, CHARARRAY, CHARARRAY)
              .returns(CHARARRAY)
              .runs(HERE, "replace")
              .example("REPLACE('a1b22', '[0-9]+', '-')", "a-b-"),
          function("REGEX_EXTRACT(text, regex, group)", "One group of the first match, or null.")
              .takes(CHARARRAY, CHARARRAY, INT)
              .takesDefineArguments(1)
              .returns(CHARARRAY)
              .runs(HERE, "extract")
              .example("REGEX_EXTRACT('pen:12', '(.*):(.*)', 2)", "12"),
          function(
                  "REGEX_EXTRACT_ALL(text, regex)",
                  "A tuple of the groups, if the whole text matches.")
              .takes(CHARARRAY, CHARARRAY)
              .takesDefineArguments(1)
              .returns(PigType.TUPLE)
              .runs(HERE, "extractAll")
              .example("REGEX_EXTRACT_ALL('pen:12', '(.*):(.*)')", "(pen,12)"),
          function("REGEX_SEARCH(text, regex)", "A bag with the first group of every match.")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigType.bag(Schema.of(new Field("match", CHARARRAY))))
              .runs(HERE, "search")
              .example("REGEX_SEARCH('a1b22', '([0-9]+)')", "{(1),(22)}"),
          function(
                  "STRSPLIT(text [, regex [, limit]])",
                  "A tuple of the parts between matches; by default, regex matches whitespace.")
              .takes(CHARARRAY)
              .returns(PigType.TUPLE)
              .runs(HERE, "splitAtBlanks")
              .example("STRSPLIT('a:b:c', ':', 2)", "(a,b:c)"),
          overload("STRSPLIT")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigType.TUPLE)
              .runs(HERE, "split"),
          overload("STRSPLIT")
              .takes(CHARARRAY, CHARARRAY, INT)
              .returns(PigType.TUPLE)
              .runs(HERE, "splitUpTo"),
          function("STRSPLITTOBAG(text [, regex [, limit]])", "A bag of the parts between matches.")
              .takes(CHARARRAY)
              .returns(PigType.BAG)
              .runs(HERE, "splitAtBlanksToBag")
              .example("STRSPLITTOBAG('a:b', ':')", "{(a),(b)}"),
          overload("STRSPLITTOBAG")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigType.BAG)
              .runs(HERE, "splitToBag"),
          overload("STRSPLITTOBAG")
              .takes(CHARARRAY, CHARARRAY, INT)
              .returns(PigType.BAG)
              .runs(HERE, "splitUpToBag"),
          function(
                  "TOKENIZE(text [, delimiters])",
                  "A bag of the words. FLATTEN makes a row of each.")
              .takes(CHARARRAY)
              .returns(PigRegexFunctions::tokensOf)
              .runs(HERE, "tokenize")
              .example("TOKENIZE('three little pigs')", "{(three),(little),(pigs)}"),
          overload("TOKENIZE")
              .takes(CHARARRAY, CHARARRAY)
              .returns(PigRegexFunctions::tokensOf)
              .runs(HERE, "tokenizeAt"));

  private PigRegexFunctions() {}

  private static Field tokensOf(List<Field> arguments) {
    return new Field(
        "bag_of_tokenTuples_from_" + arguments.get(0).name(),
        PigType.bag("tuple_of_tokens", Schema.of(new Field("token", CHARARRAY))));
  }

  public static boolean matches(String text, Pattern pattern) {
    return pattern.matcher(new InterruptibleCharSequence(text)).matches();
  }

  public static boolean matchesOrWarns(
      Diagnostic warning, String text, Pattern pattern, FunctionContext context) {
    boolean matches = matches(text, pattern);
    context.warnIfAlways(warning, !matches && text.indexOf('%') < 0);
    return matches;
  }

  public static @Nullable String replace(String text, Pattern pattern, String replacement) {
    try {
      return pattern.matcher(new InterruptibleCharSequence(text)).replaceAll(replacement);
    } catch (IllegalArgumentException | IndexOutOfBoundsException noSuchGroup) {
      return null;
    }
  }

  public static @Nullable String extract(
      List<String> wholeText, String text, Pattern pattern, int group) {
    Matcher matcher = pattern.matcher(new InterruptibleCharSequence(text));
    return matchesOrFinds(matcher, wholeText, false) && group >= 0 && group <= matcher.groupCount()
        ? matcher.group(group)
        : null;
  }

  public static @Nullable Tuple extractAll(List<String> wholeText, String text, Pattern pattern) {
    Matcher matcher = pattern.matcher(new InterruptibleCharSequence(text));
    if (!matchesOrFinds(matcher, wholeText, true)) {
      return null;
    }
    Object[] groups = new Object[matcher.groupCount()];
    for (int i = 0; i < groups.length; i++) {
      groups[i] = matcher.group(i + 1);
    }
    return new Tuple(groups);
  }

  /** Matches the whole string or finds a substring. A DEFINE argument may override the default. */
  private static boolean matchesOrFinds(
      Matcher matcher, List<String> wholeText, boolean byDefault) {
    return (wholeText.isEmpty() ? byDefault : Boolean.parseBoolean(wholeText.get(0)))
        ? matcher.matches()
        : matcher.find();
  }

  public static @Nullable Bag search(String text, Pattern pattern) {
    Matcher matcher = pattern.matcher(new InterruptibleCharSequence(text));
    List<Tuple> matches = new ArrayList<>();
    while (matcher.find()) {
      if (matcher.groupCount() == 0) {
        throw BuiltinErrors.badValue(
            "REGEX_SEARCH needs a group in " + BuiltinErrors.show(pattern.pattern()),
            "put parentheses around the part to keep");
      }
      matches.add(Tuple.of(matcher.group(1)));
    }
    return matches.isEmpty() ? null : Bag.of(matches);
  }

  public static Tuple splitAtBlanks(String text) {
    return splitUpTo(text, WHITESPACE, 0);
  }

  public static Tuple split(String text, Pattern delimiter) {
    return splitUpTo(text, delimiter, 0);
  }

  public static Tuple splitUpTo(String text, Pattern delimiter, int limit) {
    // String.split needs no matcher for a single literal character.
    String source = delimiter.pattern();
    boolean plain = source.length() == 1 && ".$|^".indexOf(source.charAt(0)) < 0;
    return new Tuple(
        plain
            ? text.split(source, limit)
            : delimiter.split(new InterruptibleCharSequence(text), limit));
  }

  public static Bag splitAtBlanksToBag(String text) {
    return splitUpToBag(text, WHITESPACE, 0);
  }

  public static Bag splitToBag(String text, Pattern delimiter) {
    return splitUpToBag(text, delimiter, 0);
  }

  public static Bag splitUpToBag(String text, Pattern delimiter, int limit) {
    return BagFunctions.ofEach(splitUpTo(text, delimiter, limit).fields());
  }

  /** Whether a character, or a byte of UTF-8, is one of TOKENIZE's default delimiters. */
  public static boolean isTokenDelimiter(int character) {
    return character >>> 6 == 0 && (TOKEN_DELIMITERS >>> character & 1) != 0;
  }

  public static boolean isPlainTokenize(RexNode node) {
    return node instanceof RexCall call
        && call.getOperator() instanceof JavaMethodOperator method
        && method.method().getDeclaringClass() == PigRegexFunctions.class
        && method.method().getName().equals("tokenize");
  }

  public static Bag tokenize(String text) {
    List<Tuple> tokens = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ' ';
      if (isTokenDelimiter(c)) {
        if (i > start) {
          tokens.add(Tuple.of(text.substring(start, i)));
        }
        start = i + 1;
      }
    }
    return Bag.of(tokens);
  }

  public static Bag tokenizeAt(String text, String delimiters) {
    return BagFunctions.ofEach(Collections.list(new StringTokenizer(text, delimiters)));
  }
}
