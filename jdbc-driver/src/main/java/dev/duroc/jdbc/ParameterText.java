package dev.duroc.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import dev.duroc.jdbc.meta.ArgumentFormatter;
import dev.duroc.jdbc.meta.SqlExceptions;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.value.Tuple;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.URL;
import java.nio.charset.CharacterCodingException;
import java.sql.Array;
import java.sql.Clob;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.calcite.avatica.AvaticaUtils;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/**
 * Formats any Java value that JDBC allows as a parameter as a string, which the engine then parses
 * as the type that the statement expects. An instant becomes the local time in the JVM's zone.
 */
final class ParameterText {
  private ParameterText() {}

  static String of(Object value) throws SQLException {
    if (value instanceof Number number) {
      return ArgumentFormatter.asText(number);
    } else if (value instanceof java.util.Date date) {
      return of(DateTimeConversions.local(date, TimeZone.getDefault()));
    } else if (value instanceof Calendar calendar) {
      return of(calendar.toInstant());
    } else if (value instanceof TemporalAccessor temporal && !(value instanceof Enum)) {
      return ofTemporal(temporal);
    } else if (value instanceof Array array) {
      return of(array.getArray());
    } else if (value instanceof Clob clob) {
      return of(clob.getCharacterStream());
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

  private static String ofTemporal(TemporalAccessor temporal) {
    if (temporal.isSupported(ChronoField.INSTANT_SECONDS)) {
      return ofTemporal(LocalDateTime.ofInstant(Instant.from(temporal), ZoneId.systemDefault()));
    } else if (temporal instanceof LocalDateTime dateTime) {
      return dateTime.toLocalDate() + " " + ofTemporal(dateTime.toLocalTime());
    }
    return temporal.isSupported(ChronoField.NANO_OF_DAY)
        ? DateTimeFormatter.ISO_LOCAL_TIME.format(temporal)
        : temporal.toString();
  }

  /** Reads a stream or bytes as a string. There is no binary type, so bytes must be valid UTF-8. */
  private static String read(Object source) throws SQLException {
    try {
      if (source instanceof Reader reader) {
        return CharStreams.toString(reader);
      }
      InputStream bytes =
          source instanceof byte[] all ? new ByteArrayInputStream(all) : (InputStream) source;
      return CharStreams.toString(new InputStreamReader(bytes, UTF_8.newDecoder()));
    } catch (CharacterCodingException e) {
      throw SqlExceptions.unsupported("a parameter of bytes that are not text in UTF-8");
    } catch (IOException e) {
      throw SqlExceptions.of(e);
    }
  }
}
