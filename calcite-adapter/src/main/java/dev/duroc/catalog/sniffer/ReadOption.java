package dev.duroc.catalog.sniffer;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.OptionSyntax;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An option that controls how a table's files are read. Where Hive has the same option, the key is
 * Hive's.
 */
public enum ReadOption {
  SKIP_HEADER("skip.header.line.count", "\\d{1,9}", "a number of lines"),
  SKIP_FOOTER("skip.footer.line.count", "\\d{1,4}", "a number of lines"),
  NULL_FORMAT("serialization.null.format", "[^\\r\\n]*", "text without line breaks"),
  ENCODING("serialization.encoding", "\\p{Alnum}[-\\w.:]*", "a name such as `windows-1251`"),
  DELIMITER("field.delim", "[\\p{ASCII}&&[^\\r\\n\"]]|spaces", "one ASCII character, or `spaces`"),
  QUOTE("quote.delim", "\\p{Punct}?", "one punctuation mark, or '' for none"),
  ESCAPE("escape.delim", "\\p{Punct}?", "one punctuation mark, or '' for none"),
  HEADER("header", "true|false", "`true` or `false`"),
  HEADER_ROWS("header.rows", "[1-9]", "a number from 1 to 9"),
  COMMENT(
      "comment.prefix",
      "(\\p{Punct}[\\p{Punct} ]{0,3})?",
      "marks such as `#` or `//`, or '' for none"),
  NULL_PADDING("null.padding", "true|false", "`true` or `false`"),
  BLANK_ROWS("blank.rows", "keep|skip", "`keep` or `skip`"),
  DATE_ORDER("date.order", "dmy|mdy", "`dmy` or `mdy`"),
  CENTURY_START("date.century.start", "1[6-9]\\d\\d|20\\d\\d", "a year such as 1930"),
  DECIMAL_MARK("decimal.mark", "[.,]", "`.` or `,`"),
  SAMPLE("sample", "all|start", "`all` or `start`");

  /** The prefix of a session setting's key. A table's name and a dot may follow. */
  public static final String PREFIX = OptionSyntax.PREFIX;

  /** The value of {@link #DELIMITER} that means any run of spaces. */
  public static final String SPACES = "spaces";

  private final String key;
  private final String pattern;
  private final String expected;

  ReadOption(String key, String pattern, String expected) {
    this.key = key;
    this.pattern = pattern;
    this.expected = expected;
  }

  public String key() {
    return key;
  }

  /**
   * Returns the statement that sets this option for all of a session's tables, for use in a
   * message.
   */
  public String set(String value) {
    return setFor(OptionSyntax.ALL_TABLES, value);
  }

  /**
   * Returns the statement or clause that sets this option for one table, for a value that would be
   * wrong for others.
   */
  public String setFor(OptionSyntax table, String value) {
    return table.set(key, value);
  }

  String setFor(TextFile file, String value) {
    return setFor(file.options(), value);
  }

  /** Rejects a session setting for tables whose key or value is invalid. */
  public static void check(String setting, String value) {
    String key = setting.toLowerCase(Locale.ROOT);
    if (key.startsWith(PREFIX)) {
      Arrays.stream(values())
          .filter(option -> key.endsWith("." + option.key))
          .findFirst()
          .orElseThrow(() -> unknown(key.substring(PREFIX.length()), Span.NOWHERE))
          .read(value, Span.NOWHERE);
    }
  }

  /**
   * Returns the option that a table property names. Other properties are the user's own, unless
   * they look misspelt.
   */
  public static Optional<ReadOption> named(String key, Span span) {
    Optional<ReadOption> option =
        Arrays.stream(values()).filter(o -> o.key.equals(key)).findFirst();
    if (option.isEmpty()
        && SpellingSuggester.closest(key, keys()).filter(near -> near.contains(".")).isPresent()
        && !key.matches("(line|mapkey|collection)\\.delim|serialization\\.format")) {
      throw unknown(key, span);
    }
    return option;
  }

  /**
   * Parses and validates a value of this option, with Hive's escapes for a tab, a byte and a
   * backslash.
   */
  @CanIgnoreReturnValue
  public String read(String text, Span span) {
    String value =
        switch (this) {
          case DELIMITER ->
              text.matches("\\\\(t|[01][0-7]{2}|\\\\)") ? text.translateEscapes() : text;
          case NULL_FORMAT, ESCAPE -> text.replace("\\\\", "\\");
          default -> text.toLowerCase(Locale.ROOT);
        };
    if (!value.matches(pattern) || (this == ENCODING && !Charset.isSupported(value))) {
      throw Diagnostic.error(ErrorCode.BAD_VALUE, "`" + key + "` cannot be `" + text + "`")
          .at(span)
          .fix("give it " + expected)
          .toException();
    }
    return value;
  }

  private static List<String> keys() {
    return Arrays.stream(values()).map(ReadOption::key).toList();
  }

  private static DurocException unknown(String key, Span span) {
    return Diagnostic.error(ErrorCode.BAD_VALUE, "tables have no option `" + key + "`")
        .at(span)
        .fix(SpellingSuggester.suggest(key, keys(), "use one of " + String.join(", ", keys())))
        .toException();
  }
}
