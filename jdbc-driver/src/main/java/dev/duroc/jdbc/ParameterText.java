package dev.duroc.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import dev.duroc.jdbc.meta.ParameterCodec;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DateTimeText;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Tuple;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/**
 * Formats any Java value that JDBC allows as a parameter as a string, which the engine then parses
 * as the parameter's type. An instant is the local time in the JVM's zone with its offset, which a
 * TIMESTAMP ignores.
 */
final class ParameterText {
  private ParameterText() {}

  static String of(Object value) throws SQLException {
    if (value instanceof Number number) {
      return ParameterCodec.asText(number);
    } else if (value instanceof java.util.Date date) {
      return of(date, TimeZone.getDefault());
    } else if (value instanceof Calendar calendar) {
      return of(calendar.toInstant());
    } else if (value instanceof TemporalAccessor temporal && !(value instanceof Enum)) {
      return ofTemporal(temporal);
    } else if (value instanceof Array array) {
      return of(array.getArray());
    } else if (value instanceof Clob clob) {
      return of(clob.getCharacterStream());
    } else if (value instanceof Blob blob) {
      return of(blob.getBinaryStream());
    } else if (value instanceof Reader || value instanceof InputStream || value instanceof byte[]) {
      return read(value);
    } else if (value.getClass().isArray()) {
      List<@Nullable Object> texts = new ArrayList<>();
      for (Object element : AvaticaUtils.primitiveList(value)) {
        texts.add(element == null ? null : of(element));
      }
      return TypedValueFormatter.array(
          new Tuple(texts.toArray()), Object::toString, value instanceof Object[][]);
    } else if (value instanceof CharSequence
        || value instanceof Boolean
        || value instanceof Character
        || value instanceof Enum
        || value instanceof UUID
        || value instanceof URL) {
      return value.toString();
    }
    throw SqlExceptions.unsupported("a parameter of " + value.getClass());
  }

  static @Nullable Reader limit(@Nullable Reader text, long length) {
    return text == null ? null : new BoundedReader(text, (int) Math.min(length, Integer.MAX_VALUE));
  }

  static @Nullable InputStream limit(@Nullable InputStream bytes, long length) {
    return bytes == null ? null : ByteStreams.limit(bytes, length);
  }

  /** Formats one of JDBC's own dates and times, as it reads in a zone. */
  static String of(java.util.Date value, TimeZone zone) {
    return asWritten(DateTimeConversions.local(value, zone));
  }

  private static String ofTemporal(TemporalAccessor temporal) {
    if (temporal.equals(OffsetDateTime.MAX)
        || temporal.equals(Instant.MAX)
        || temporal.equals(LocalDate.MAX)) {
      return asWritten(LocalDateTime.MAX);
    } else if (temporal.equals(OffsetDateTime.MIN)
        || temporal.equals(Instant.MIN)
        || temporal.equals(LocalDate.MIN)) {
      return asWritten(LocalDateTime.MIN);
    }
    return asWritten(
        temporal.isSupported(ChronoField.INSTANT_SECONDS)
            ? OffsetDateTime.ofInstant(Instant.from(temporal), ZoneId.systemDefault())
            : temporal);
  }

  private static String asWritten(TemporalAccessor temporal) {
    if (temporal.equals(LocalDateTime.MAX) || temporal.equals(LocalDateTime.MIN)) {
      return temporal.equals(LocalDateTime.MAX) ? "infinity" : "-infinity";
    } else if (temporal.isSupported(ChronoField.EPOCH_DAY)) {
      LocalDate date = LocalDate.from(temporal);
      return String.format(
              Locale.ROOT,
              "%04d-%02d-%02d",
              date.get(ChronoField.YEAR_OF_ERA),
              date.getMonthValue(),
              date.getDayOfMonth())
          + (temporal.isSupported(ChronoField.NANO_OF_DAY)
              ? " " + DateTimeFormatter.ISO_LOCAL_TIME.format(temporal)
              : "")
          + (temporal instanceof OffsetDateTime time
              ? DateTimeText.offset(time.getOffset().getTotalSeconds())
              : "")
          + (date.getYear() > 0 ? "" : " BC");
    }
    return temporal.isSupported(ChronoField.NANO_OF_DAY)
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(temporal)
        : temporal.toString();
  }

  /** A stream of text in UTF-8, as a reader. */
  static @Nullable Reader asText(@Nullable InputStream bytes) {
    return bytes == null ? null : new InputStreamReader(bytes, UTF_8.newDecoder());
  }

  private static String read(Object source) throws SQLException {
    try {
      return source instanceof Reader reader
          ? CharStreams.toString(reader)
          : ofBytes(source instanceof byte[] all ? all : ((InputStream) source).readAllBytes());
    } catch (IOException e) {
      throw SqlExceptions.of(e);
    }
  }

  /** Bytes as a literal of bytea. Plain text is its own literal, so a text column takes it too. */
  private static String ofBytes(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    return Utf8.isWellFormed(bytes) && CharMatcher.anyOf("\\\0").matchesNoneOf(text)
        ? text
        : ByteStrings.of(bytes);
  }
}
