package dev.duroc.format.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.columnar.ColumnVector;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sql.function.cast.ScalarCast;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlValueParser;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.value.SqlClock;
import dev.duroc.value.Tuple;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gives one column of one file the type that it has in the table. */
final class VectorConverter {
  private final BinaryScanSpec.Column column;
  private final InputFile file;
  private final DataType stored;
  private final UnaryOperator<Object> conversion;
  private final boolean readsAsStored;
  private final Supplier<ColumnVector> converted;
  private final SqlClock clock;

  VectorConverter(DataType stored, BinaryScanSpec.Column column, InputFile file, SqlClock clock) {
    this.stored = stored;
    this.column = column;
    this.file = file;
    this.clock = clock;
    stored
        .unsupportedPart()
        .or(column.type()::unsupportedPart)
        .ifPresent(
            type -> {
              throw Diagnostic.unsupported("the type of " + described())
                  .at(file.span())
                  .because("it is " + type)
                  .fix("select the other columns by name")
                  .toException();
            });
    this.conversion = between(stored, column.type());
    this.readsAsStored = !column.padded() && readsAs(stored, column.type());
    this.converted =
        Suppliers.memoize(
            () -> {
              ColumnVector vector = new ColumnVector(column.type(), ColumnVector.BATCH_ROWS);
              Arrays.fill(vector.nulls, true);
              return vector;
            });
  }

  /** The vector of a column that the file lacks. */
  ColumnVector nulls() {
    return checked(converted.get(), 1);
  }

  ColumnVector convert(ColumnVector vector, int rows) {
    if (readsAsStored && fitsLength(vector, rows)) {
      return checked(vector, rows);
    }
    ColumnVector target = converted.get();
    target.clearText();
    try {
      for (int row = 0; row < rows; row++) {
        target.set(row, apply(conversion, vector.get(row)));
      }
    } catch (DurocException e) {
      throw e.withNote("it is a value of " + described()).orAt(file.span());
    }
    return checked(target, rows);
  }

  /** Whether generated code can read a vector of one type as if it had another. */
  private static boolean readsAs(DataType from, DataType to) {
    return switch (to.kind()) {
      case INTEGER, BIGINT -> from.kind().isExactNumber() && from.kind().compareTo(to.kind()) <= 0;
      case DECIMAL ->
          from.kind() == Kind.DECIMAL
              && (to.precision() == SqlType.UNLIMITED
                  || (from.scale() == to.scale() && from.precision() <= to.precision()));
      case DOUBLE -> from.kind() == Kind.REAL || from.kind() == Kind.DOUBLE;
      case TEXT -> from.kind() == Kind.TEXT;
      default -> from.equals(to);
    };
  }

  private boolean fitsLength(ColumnVector vector, int rows) {
    int limit = column.type().kind() == Kind.TEXT ? column.type().precision() : SqlType.UNLIMITED;
    for (int row = 0; limit != SqlType.UNLIMITED && row < rows; row++) {
      if (vector.lengths[row] > limit && !vector.nulls[row]) {
        return false;
      }
    }
    return true;
  }

  private ColumnVector checked(ColumnVector vector, int rows) {
    for (int row = 0; !column.nullable() && row < rows; row++) {
      if (vector.nulls[row]) {
        throw Diagnostic.error(ErrorCode.NULL_VALUE, described() + " has a NULL")
            .at(file.span())
            .because("it is declared NOT NULL")
            .toException();
      }
    }
    return vector;
  }

  private UnaryOperator<Object> between(DataType from, DataType to) {
    if (from.equals(to) && !column.padded()) {
      return UnaryOperator.identity();
    } else if (from.kind() == to.kind() && !from.kind().isScalar()) {
      return to.kind() == Kind.STRUCT
          ? struct(from, to)
          : container(to, between(from.element(), to.element()));
    } else if (to.kind() == Kind.TEXT && from.kind().isScalar()) {
      return value -> text(value, from, to);
    } else if (!from.kind().isScalar()
        || !to.kind().isScalar()
        || !(from.kind() == Kind.TEXT || to.entry().isAssignableFrom(from.entry()))) {
      // A writer that saw only nulls had to guess a type, so only a value is an error.
      return value -> {
        throw Diagnostic.error(
                ErrorCode.TYPE_MISMATCH, "a value of " + stored + " is not one of " + column.type())
            .fix("declare the column with the file's type, and cast it in a query")
            .toException();
      };
    }
    ScalarCast cast = new ScalarCast(from.entry(), to.entry(), to.precision(), to.scale());
    boolean wholeOnOneSide =
        Stream.of(from, to)
            .anyMatch(type -> type.kind().isExactNumber() && type.kind() != Kind.DECIMAL);
    return value -> {
      Object result = cast.apply(value, clock);
      if (wholeOnOneSide
          && value instanceof Number before
          && result instanceof Number after
          && exactly(before).compareTo(exactly(after)) != 0) {
        throw Diagnostic.error(ErrorCode.BAD_VALUE, value + " would change as a value of " + to)
            .fix("declare the column with a type that holds it, such as DECIMAL")
            .toException();
      }
      return result;
    };
  }

  private static BigDecimal exactly(Number number) {
    return number instanceof Double || number instanceof Float
        ? new BigDecimal(number.doubleValue())
        : new BigDecimal(number.toString());
  }

  /** Impala and early versions of Spark store text as bytes, with no annotation. */
  private String text(Object value, DataType from, DataType to) {
    String text =
        from.kind() == Kind.BYTEA
            ? new String(ByteStrings.toBytes((String) value), UTF_8)
            : from.entry().format(value, clock.zone());
    String kept = column.padded() ? StringUtils.stripEnd(text, " ") : text;
    String fitted =
        to.precision() == SqlType.UNLIMITED ? kept : SqlValueParser.fit(kept, to.precision());
    if (fitted == null) {
      throw Diagnostic.error(
              ErrorCode.TOO_LONG, "a value has more than " + to.precision() + " characters")
          .fix("declare a longer type")
          .toException();
    }
    return fitted;
  }

  private UnaryOperator<Object> struct(DataType from, DataType to) {
    List<Function<Tuple, @Nullable Object>> fields = new ArrayList<>();
    for (DataType.Field field : to.fields()) {
      int position = from.positionOf(field.name()).orElse(-1);
      UnaryOperator<Object> each =
          position < 0
              ? UnaryOperator.identity()
              : between(from.fields().get(position).type(), field.type());
      fields.add(row -> position < 0 ? null : apply(each, row.get(position)));
    }
    return row -> new Tuple(fields.stream().map(field -> field.apply((Tuple) row)).toArray());
  }

  private static UnaryOperator<Object> container(DataType type, UnaryOperator<Object> each) {
    return value ->
        value instanceof Map<?, ?> map
            ? FileValues.mapValues(map, each)
            : type.listOf(
                FileValues.elements(value).stream().map(element -> apply(each, element)).toList());
  }

  private static @Nullable Object apply(UnaryOperator<Object> conversion, @Nullable Object value) {
    return value == null ? null : conversion.apply(value);
  }

  private String described() {
    return "column `" + column.name() + "` of `" + file.name() + "`";
  }
}
