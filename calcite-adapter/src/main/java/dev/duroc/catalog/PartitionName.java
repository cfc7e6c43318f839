package dev.duroc.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.value.SqlTimeZone;
import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The name of a partition's folder, {@code key=value}, with Hive's escapes.
 *
 * @param value null for Hive's default partition
 */
public record PartitionName(String key, @Nullable String value) {
  /** What stands for NULL. */
  public static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";

  private static final CharMatcher ESCAPED =
      CharMatcher.inRange('\0', '\37').or(CharMatcher.anyOf("\"#%'*/:=?\\\177{[]^"));
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

  public static Optional<PartitionName> parse(String folder) {
    int equals = folder.indexOf('=');
    if (equals <= 0) {
      return Optional.empty();
    }
    String value = folder.substring(equals + 1);
    return Optional.of(
        new PartitionName(
            unescape(folder.substring(0, equals)), value.equals(DEFAULT) ? null : unescape(value)));
  }

  /** The names of a partition's folders, separated by slashes. */
  public static String pathOf(List<Table.Column> keys, List<@Nullable Object> values) {
    return Streams.zip(
            keys.stream(),
            values.stream(),
            (key, value) ->
                new PartitionName(
                        key.name(),
                        value == null ? null : key.type().entry().format(value, SqlTimeZone.UTC))
                    .toString())
        .collect(joining("/"));
  }

  /** Fails unless Hive would read this value back as it is. It takes an empty one for NULL. */
  public void requireWritable() {
    if (value != null
        && (value.isEmpty() || value.equals(DEFAULT) || value.endsWith("_$folder$"))) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE, "the partition key `" + key + "` cannot be `" + value + "`")
          .because(
              value.endsWith("$")
                  ? "that marks an empty folder on S3"
                  : "Hive would read that as NULL")
          .fix("write NULL, as with `NULLIF(" + key + ", '')`")
          .toException();
    }
  }

  @Override
  public String toString() {
    return escape(key) + "=" + (value == null ? DEFAULT : escape(value));
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    text.chars()
        .forEach(
            each ->
                escaped.append(
                    ESCAPED.matches((char) each)
                        ? "%%%02X".formatted(each)
                        : String.valueOf((char) each)));
    return escaped.toString();
  }

  /** Hive escapes only ASCII, but Arrow and DuckDB also escape the bytes of other characters. */
  private static String unescape(String text) {
    return text.indexOf('%') < 0
        ? text
        : ESCAPES
            .matcher(text)
            .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
