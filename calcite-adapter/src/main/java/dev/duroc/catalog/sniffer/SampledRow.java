package dev.duroc.catalog.sniffer;

import com.google.common.base.Joiner;
import dev.duroc.records.RecordPredicates;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A sampled record that is not blank.
 *
 * @param line the line on which it starts, counted from 1
 * @param afterBlank whether a blank record precedes it
 */
public record SampledRow(List<@Nullable String> fields, long line, boolean afterBlank) {
  private static final int MAX_QUOTED_LENGTH = 100;

  public int size() {
    return fields.size();
  }

  /** The fields without surrounding spaces, and never null. */
  public List<String> cells() {
    return IntStream.range(0, size()).mapToObj(this::cell).toList();
  }

  public String cell(int position) {
    return RecordPredicates.cell(fields, position);
  }

  /** Formats the record for a message. */
  public String quote(char delimiter) {
    String text = Joiner.on(delimiter).useForNull("").join(fields).strip();
    return "`" + StringUtils.abbreviate(text, MAX_QUOTED_LENGTH) + "`";
  }

  boolean isComment() {
    return RecordPredicates.isComment(fields);
  }

  /** Whether a space follows a delimiter, as it follows a comma in a sentence. */
  boolean hasSpaceAfterDelimiter() {
    return fields.stream()
        .skip(1)
        .anyMatch(field -> field != null && field.startsWith(" ") && !field.isBlank());
  }

  int filledWidth() {
    return RecordPredicates.filledWidth(fields);
  }

  /** The number of fields that are numbers, dates or booleans. */
  long typedValueCount() {
    return cells().stream().filter(TypeInference::isTypedValue).count();
  }
}
