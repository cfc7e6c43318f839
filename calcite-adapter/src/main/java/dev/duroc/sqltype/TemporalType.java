package dev.duroc.sqltype;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Dates, times and intervals. */
public enum TemporalType implements SqlType {
  DATE(SqlTypeName.DATE, "DATE"),
  TIME(SqlTypeName.TIME, "TIME", "TIME WITHOUT TIME ZONE"),
  TIMESTAMP(
      SqlTypeName.TIMESTAMP,
      "TIMESTAMP",
      "TIMESTAMP WITHOUT TIME ZONE",
      "DATETIME",
      "TIMESTAMPTZ",
      "TIMESTAMP WITH TIME ZONE"),
  INTERVAL(SqlTypeName.INTERVAL_DAY_SECOND, "INTERVAL");

  private static final int MAX_PRECISION = 3;

  private final SqlTypeName typeName;
  private final ImmutableList<String> names;

  TemporalType(SqlTypeName typeName, String... names) {
    this.typeName = typeName;
    this.names = ImmutableList.copyOf(names);
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public String standardName() {
    return this == TIME || this == TIMESTAMP ? label() + " without time zone" : label();
  }

  @Override
  public SqlTypeName typeName() {
    return typeName;
  }

  @Override
  public DeclaredType withModifiers(List<Integer> modifiers) {
    DeclaredType.checkCount(this, modifiers, this == DATE || this == INTERVAL ? 0 : 1);
    return new DeclaredType(
        this, modifiers.isEmpty() ? UNLIMITED : Math.min(modifiers.get(0), MAX_PRECISION), 0);
  }

  @Override
  public RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return this == INTERVAL
        ? types.createSqlIntervalType(
            new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO))
        : SqlType.super.create(types, precision, scale);
  }

  @Override
  public @Nullable Object parse(String text, SqlTimeZone zone) {
    return switch (this) {
      case DATE -> SqlValueParser.date(text.strip());
      case TIME -> SqlValueParser.time(text.strip());
      case TIMESTAMP -> SqlValueParser.timestamp(text.strip());
      case INTERVAL -> IntervalParser.read(text, DateTimeField.SECOND);
    };
  }

  @Override
  public String syntaxHint() {
    return switch (this) {
      case DATE -> "write a date as `'2024-01-31'`";
      case TIME -> "write a time as `'13:00:00'`";
      case TIMESTAMP -> "write a timestamp as `'2024-01-31 13:00:00'`";
      case INTERVAL -> "write an interval as `INTERVAL '3 days'`";
    };
  }

  @Override
  public String format(Object value, SqlTimeZone zone) {
    return switch (this) {
      case DATE -> java.time.LocalDate.ofEpochDay((Integer) value).toString();
      case TIME -> SqlValueFormatter.clock((Integer) value);
      case TIMESTAMP ->
          java.time.LocalDate.ofEpochDay(Math.floorDiv((Long) value, SqlValueParser.MILLIS_PER_DAY))
              + " "
              + SqlValueFormatter.clock(Math.floorMod((Long) value, SqlValueParser.MILLIS_PER_DAY));
      case INTERVAL -> value.toString();
    };
  }

  @Override
  public Object fit(Object value, int precision, int scale) {
    if (precision == UNLIMITED || this == DATE || this == INTERVAL) {
      return value;
    }
    long step = LongMath.pow(10, Math.max(0, MAX_PRECISION - precision));
    long rounded = Math.floorDiv(((Number) value).longValue() + step / 2, step) * step;
    return this == TIME
        ? (Object) (int) (rounded % SqlValueParser.MILLIS_PER_DAY)
        : (Object) rounded;
  }

  @Override
  public Object convert(Object value, SqlType from, SqlTimeZone zone) {
    if (from == this) {
      return value;
    }
    return switch (this) {
      case DATE -> (int) Math.floorDiv((Long) value, SqlValueParser.MILLIS_PER_DAY);
      case TIME -> (int) Math.floorMod((Long) value, SqlValueParser.MILLIS_PER_DAY);
      case TIMESTAMP -> (Integer) value * SqlValueParser.MILLIS_PER_DAY;
      case INTERVAL -> value;
    };
  }

  @Override
  public boolean isAssignableFrom(SqlType from) {
    return from == this
        || (from == TIMESTAMP && this != INTERVAL)
        || (from == DATE && this == TIMESTAMP);
  }
}
