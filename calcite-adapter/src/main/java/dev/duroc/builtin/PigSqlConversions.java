package dev.duroc.builtin;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqltype.BinaryType;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.value.Bag;
import dev.duroc.value.Bytes;
import dev.duroc.value.PigValueFormatter;
import dev.duroc.value.Timestamps;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts values between Pig's types and SQL's, recursively. A timestamp is a datetime's local
 * time in the session's time zone. A value that has no type in the other language becomes a string.
 */
public final class PigSqlConversions {
  /**
   * {@code (value)}: converts a Pig value to SQL. The bound constant is the value's {@link
   * PigType}.
   */
  public static final JavaMethodOperator TO_SQL =
      JavaMethodOperator.of("TO_SQL", PigSqlConversions.class, "toSql");

  /**
   * {@code (value)}: converts a SQL value to Pig. The bound constant is the value's {@link
   * SqlType}.
   */
  public static final JavaMethodOperator TO_PIG =
      JavaMethodOperator.of("TO_PIG", PigSqlConversions.class, "toPig");

  /**
   * The parts of a SQL type that the conversion needs.
   *
   * @param parts the field types of a row, or the single value type of an array or a map
   */
  public record SqlType(SqlTypeName name, ImmutableList<SqlType> parts) implements Serializable {
    public static SqlType of(RelDataType type) {
      RelDataType element =
          type.getComponentType() != null ? type.getComponentType() : type.getValueType();
      List<RelDataType> parts =
          type.isStruct() ? RelOptUtil.getFieldTypeList(type) : Stream.ofNullable(element).toList();
      return new SqlType(
          BinaryType.BYTEA.matches(type) ? SqlTypeName.BINARY : type.getSqlTypeName(),
          parts.stream().map(SqlType::of).collect(toImmutableList()));
    }
  }

  private PigSqlConversions() {}

  public static PigType pigType(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> PigType.BOOLEAN;
      case TINYINT, SMALLINT, INTEGER -> PigType.INT;
      case BIGINT -> PigType.LONG;
      case REAL -> PigType.FLOAT;
      case FLOAT, DOUBLE -> PigType.DOUBLE;
      case DECIMAL -> PigType.BIGDECIMAL;
      case DATE, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> PigType.DATETIME;
      case VARBINARY -> BinaryType.BYTEA.matches(type) ? PigType.BYTEARRAY : PigType.CHARARRAY;
      case ROW -> PigType.tuple(fieldsOf(type));
      case MAP -> PigType.map(pigType(requireNonNull(type.getValueType())));
      case ARRAY -> {
        RelDataType element = requireNonNull(type.getComponentType());
        yield PigType.bag(
            element.isStruct() ? fieldsOf(element) : Schema.of(Field.unnamed(pigType(element))));
      }
      default -> PigType.CHARARRAY;
    };
  }

  private static Schema fieldsOf(RelDataType row) {
    return Schema.of(
        Lists.transform(
            row.getFieldList(),
            field ->
                new Field(
                    field.getName().contains("$") ? null : field.getName(),
                    pigType(field.getType()))));
  }

  public static RelDataType sqlType(PigType type, RelDataTypeFactory types) {
    Schema fields = type.fields();
    RelDataType text = types.createSqlType(SqlTypeName.VARCHAR);
    RelDataType plain =
        switch (type.kind()) {
          case BOOLEAN -> types.createSqlType(SqlTypeName.BOOLEAN);
          case INT -> types.createSqlType(SqlTypeName.INTEGER);
          case LONG -> types.createSqlType(SqlTypeName.BIGINT);
          case FLOAT -> types.createSqlType(SqlTypeName.REAL);
          case DOUBLE -> types.createSqlType(SqlTypeName.DOUBLE);
          case BIGINTEGER, BIGDECIMAL -> DurocTypeSystem.unconstrainedDecimal(types);
          case DATETIME -> types.createSqlType(SqlTypeName.TIMESTAMP);
          case CHARARRAY, BYTEARRAY -> text;
          case TUPLE -> fields == null ? text : tupleType(fields, types);
          case BAG ->
              fields == null ? text : types.createArrayType(sqlType(type.element(), types), -1);
          case MAP -> types.createMapType(text, sqlType(type.element(), types));
        };
    return types.enforceTypeWithNullability(plain, true);
  }

  /**
   * Returns a struct type of the kind that lets {@code tuple.field} be written without a table
   * qualifier.
   */
  private static RelDataType tupleType(Schema fields, RelDataTypeFactory types) {
    return types
        .builder()
        .kind(StructKind.PEEK_FIELDS_NO_EXPAND)
        .addAll(rowType(fields, types).getFieldList())
        .build();
  }

  /**
   * Returns the SQL row type of a schema. Each field has its shortest name or, if unnamed, its
   * position: {@code $1}.
   */
  public static RelDataType rowType(Schema fields, RelDataTypeFactory types) {
    RelDataTypeFactory.Builder row = types.builder();
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field field : fields.withoutPrefixes().fields()) {
      String name = requireNonNullElse(field.name(), "$" + row.getFieldCount());
      if (!taken.add(name)) {
        throw Diagnostic.error(
                ErrorCode.AMBIGUOUS_FIELD, "SQL cannot tell two fields named `" + name + "` apart")
            .because("its names are case-insensitive")
            .fix("rename one of them in a FOREACH")
            .toException();
      }
      row.add(name, sqlType(field.type(), types));
    }
    return row.build();
  }

  public static @Nullable Object toSql(
      FunctionContext context, PigType type, @Nullable Object value) {
    Schema fields = type.fields();
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BIGINTEGER -> new BigDecimal((BigInteger) value);
      case DATETIME ->
          Timestamps.ofMillis(context.timeZone().convertUTCToLocal(((DateTime) value).getMillis()));
      case BYTEARRAY -> PigValueFormatter.of(value);
      case TUPLE ->
          fields == null
              ? PigValueFormatter.of(value)
              : tuple(
                  fields.size(), i -> toSql(context, fields.get(i).type(), ((Tuple) value).get(i)));
      case BAG ->
          fields == null
              ? PigValueFormatter.of(value)
              : bag(context, (Bag) value, tuple -> toSql(context, type.element(), tuple));
      case MAP -> map((Map<?, ?>) value, each -> toSql(context, type.element(), each));
      default -> value;
    };
  }

  public static @Nullable Object toPig(
      FunctionContext context, SqlType type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    List<SqlType> parts = type.parts();
    return switch (type.name()) {
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, REAL, FLOAT, DOUBLE, DECIMAL -> value;
      case DATE -> datetime(context, Timestamps.ofDate((Integer) value));
      case TIMESTAMP -> datetime(context, (Long) value);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          new DateTime(Timestamps.toMillis((Long) value), context.timeZone());
      case ROW -> tuple(parts.size(), i -> toPig(context, parts.get(i), ((Tuple) value).get(i)));
      case MAP -> map((Map<?, ?>) value, each -> toPig(context, parts.get(0), each));
      case ARRAY ->
          value instanceof Bag rows
              ? bag(context, rows, row -> toPig(context, parts.get(0), row))
              : bag(
                  context,
                  ((Tuple) value).fields(),
                  each -> Tuple.of(toPig(context, parts.get(0), each)));
      case BINARY -> new Bytes(ByteStrings.toBytes((String) value));
      case VARBINARY -> value.toString();
      default -> SqlValueFormatter.write(value, type.name());
    };
  }

  private static DateTime datetime(FunctionContext context, long local) {
    DateTimeZone zone = context.timeZone();
    return new DateTime(
        zone.convertLocalToUTC(Timestamps.toMillis(local), /* strict= */ false), zone);
  }

  private static Tuple tuple(int size, IntFunction<@Nullable Object> field) {
    return new Tuple(IntStream.range(0, size).mapToObj(field).toArray());
  }

  private static Bag bag(
      FunctionContext context,
      Iterable<?> elements,
      Function<@Nullable Object, @Nullable Object> toTuple) {
    Bag.Builder bag = context.newBag();
    elements.forEach(
        each -> bag.add(toTuple.apply(each) instanceof Tuple tuple ? tuple : Tuple.of()));
    return bag.build();
  }

  private static Map<Object, @Nullable Object> map(
      Map<?, ?> entries, Function<@Nullable Object, @Nullable Object> convert) {
    Map<Object, @Nullable Object> map = new LinkedHashMap<>();
    entries.forEach((key, value) -> map.put(key.toString(), convert.apply(value)));
    return map;
  }
}
