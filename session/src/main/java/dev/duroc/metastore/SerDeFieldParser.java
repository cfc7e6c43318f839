package dev.duroc.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.algebra.FieldParser;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.catalog.ColumnType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqltype.DataType;
import org.jspecify.annotations.Nullable;

/** Parses the fields of a Hive table of text. Except in JSON, one that does not fit is NULL. */
record SerDeFieldParser(TextSerDe serDe, ColumnType column) implements FieldParser {
  @Override
  public @Nullable Object parse(byte[] bytes, int from, int to, FunctionContext context) {
    DataType type = column.dataType();
    type.unsupportedPart()
        .ifPresent(
            part -> {
              throw Diagnostic.unsupported("the type " + part)
                  .fix("select the other columns by name")
                  .toException();
            });
    Object value = serDe.parse(new String(bytes, from, to - from, UTF_8), type);
    return value instanceof String text ? column.unpadded(text) : value;
  }

  @Override
  public String typeName() {
    return column.typeName();
  }

  @Override
  public boolean allowsDirectParsing() {
    return serDe.keepsText() && column.nested() == null;
  }

  @Override
  public boolean isPadded() {
    return column.isPadded();
  }

  @Override
  public boolean meansNull(String field) {
    return !(serDe instanceof JsonSerDe);
  }
}
