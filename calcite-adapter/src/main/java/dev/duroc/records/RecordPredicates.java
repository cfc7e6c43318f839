package dev.duroc.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Predicates that recognise totals, comments and remarks from a record alone, without knowing the
 * column types.
 */
public final class RecordPredicates {
  private static final String TOTAL_WORDS =
      "total(s|e|es)? sub-?total(s|e|es)? sum summe zwischensumme gesamt(summe)? insgesamt totaal totalt somme suma summa итого всего 合计 合計";
  private static final String TOTAL_WORD = "(" + TOTAL_WORDS.replace(' ', '|') + ")";
  private static final int PREFIX_BYTES = 3;
  private static final int PREFIX_HASH_BITS = 16;

  /** The hashes of the first bytes of the labels of totals. */
  private static final BitSet TOTAL_PREFIXES = totalPrefixes();

  private static final Pattern TOTAL = Pattern.compile("(?iu)(grand )?" + TOTAL_WORD + ":?");
  private static final Pattern MENTIONS_TOTAL =
      Pattern.compile("(?ius)(.*\\P{L})?" + TOTAL_WORD + "(\\P{L}.*)?");

  /**
   * Matches a comment. A letter or a digit after the {@code #} indicates a colour, a ticket number
   * or a tag instead.
   */
  private static final Pattern COMMENT = Pattern.compile("(?s)#([^\\p{L}\\p{N}].*)?");

  private RecordPredicates() {}

  /** Returns a field without surrounding spaces, and never null. */
  public static String cell(List<@Nullable String> row, int position) {
    String field = position < row.size() ? row.get(position) : null;
    return field == null ? "" : field.strip();
  }

  /** The number of fields up to and including the last one that is not blank. */
  public static int filledWidth(List<@Nullable String> row) {
    int count = row.size();
    while (count > 0 && cell(row, count - 1).isEmpty()) {
      count--;
    }
    return count;
  }

  /** The first field that is not blank, or the empty string. */
  public static String label(List<@Nullable String> row) {
    int first = 0;
    while (first < row.size() && cell(row, first).isEmpty()) {
      first++;
    }
    return cell(row, first);
  }

  /** Whether a row's label is just a word such as {@code Total}. */
  public static boolean isLabelledTotal(List<@Nullable String> row) {
    return TOTAL.matcher(label(row)).matches();
  }

  /**
   * A quick test of a label's UTF-8, which is true for every label that starts with a word for a
   * total, and for few others.
   */
  public static boolean mayStartWithTotal(byte[] bytes, int from, int to) {
    return to - from >= PREFIX_BYTES && TOTAL_PREFIXES.get(prefixHash(bytes, from));
  }

  private static BitSet totalPrefixes() {
    BitSet hashes = new BitSet();
    for (String word : Splitter.on(' ').split("grand " + TOTAL_WORDS)) {
      Stream.of(word, StringUtils.capitalize(word), word.toUpperCase(Locale.ROOT))
          .forEach(spelling -> hashes.set(prefixHash(spelling.getBytes(UTF_8), 0)));
    }
    return hashes;
  }

  private static int prefixHash(byte[] bytes, int from) {
    int prefix = Ints.fromBytes((byte) 0, bytes[from], bytes[from + 1], bytes[from + 2]);
    return (prefix * 0x9E3779B1) >>> (Integer.SIZE - PREFIX_HASH_BITS);
  }

  /** Whether a row's label contains a word for a total, as {@code Total for May} does. */
  public static boolean mentionsTotal(List<@Nullable String> row) {
    return MENTIONS_TOTAL.matcher(label(row)).matches();
  }

  /**
   * Whether a row has a number, and either a total's label or a label that mentions one and a gap.
   */
  public static boolean mayBeSubtotal(List<@Nullable String> row) {
    return (isLabelledTotal(row) || (mentionsTotal(row) && row.contains(null)))
        && row.stream()
            .anyMatch(field -> field != null && CharMatcher.inRange('0', '9').matchesAnyOf(field));
  }

  /**
   * Returns a prefix that would skip this comment and, if possible, would not skip a row such as
   * {@code #ff0000,red}.
   */
  public static String commentPrefix(List<@Nullable String> row) {
    return cell(row, 0).startsWith("# ") ? "# " : "#";
  }

  public static boolean isComment(List<@Nullable String> row) {
    String first = cell(row, 0);
    return first.startsWith("#") && COMMENT.matcher(first).matches();
  }

  /**
   * Whether a record spans several lines, each of which would be a complete row if quotes were
   * literal. Two stray quotes produce such a record.
   */
  public static boolean joinsRows(List<@Nullable String> row, char delimiter, int width) {
    if (width < 2 || row.stream().noneMatch(field -> StringUtils.contains(field, '\n'))) {
      return false;
    }
    return Joiner.on(delimiter)
            .useForNull("")
            .join(row)
            .lines()
            .filter(line -> !line.isEmpty())
            .allMatch(line -> StringUtils.countMatches(line, delimiter) == width - 1)
        && row.stream().anyMatch(field -> StringUtils.contains(field, delimiter));
  }

  /** Whether a row holds only some text in its first field. */
  public static boolean isRemark(List<@Nullable String> row) {
    return filledWidth(row) == 1 && !Character.isDigit(cell(row, 0).charAt(0));
  }
}
