package dev.duroc.catalog.sniffer;

import com.google.common.base.Joiner;
import dev.duroc.records.RecordPredicates;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A record that is not blank.
 *
 * @param line where it starts, counted from 1
 * @param afterBlank whether a blank one stands above it
 */
public record SampledRow(List<@Nullable String> fields, long line, boolean afterBlank) {
  private static final int LONGEST_QUOTE = 100;

  public int size() {
    return fields.size();
  }

  /** Its fields without the spaces round them, and never null. */
  public List<String> cells() {
    return IntStream.range(0, size()).mapToObj(this::cell).toList();
  }

  public String cell(int position) {
    return RecordPredicates.cell(fields, position);
  }

  /** The record for a message. */
  public String quote(char delimiter) {
    String text = Joiner.on(delimiter).useForNull("").join(fields).strip();
    return "`" + StringUtils.abbreviate(text, LONGEST_QUOTE) + "`";
  }

  boolean isComment() {
    return RecordPredicates.isComment(fields);
  }

  /** Whether a space follows a delimiter, as it does a comma in a sentence. */
  boolean hasSpaceAfterDelimiter() {
    return fields.stream()
        .skip(1)
        .anyMatch(field -> field != null && field.startsWith(" ") && !field.isBlank());
  }

  int filled() {
    return RecordPredicates.filled(fields);
  }

  /** How many of its fields are numbers, dates or truth values. */
  long values() {
    return cells().stream().filter(TypeInference::isValue).count();
  }
}
