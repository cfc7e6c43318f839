package dev.duroc.sqltype;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.DurocTypeSystem;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * A type as Parquet, ORC, Avro and Hive describe it: a scalar, or a tree of structs, lists and
 * maps. Unlike Calcite's types, it can be sent to a task. Every value may be null.
 *
 * @param precision the digits of a decimal, or the characters of text, or {@link SqlType#UNLIMITED}
 * @param fields those of a struct; or the one element of a list; or the one value of a map, whose
 *     keys are text
 * @param description what a file calls a type that is {@link Kind#UNSUPPORTED}
 */
public record DataType(
    Kind kind, int precision, int scale, ImmutableList<Field> fields, String description)
    implements Serializable {
  /** The kinds of type. The exact numbers are in order of width. */
  public enum Kind {
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    DECIMAL,
    REAL,
    DOUBLE,
    TEXT,
    BYTEA,
    UUID,
    JSON,
    JSONB,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    INTERVAL,
    STRUCT,
    LIST,
    MAP,
    UNSUPPORTED;

    public boolean isExactNumber() {
      return compareTo(SMALLINT) >= 0 && compareTo(DECIMAL) <= 0;
    }

    public boolean isScalar() {
      return compareTo(STRUCT) < 0;
    }
  }

  /** A named part of a type. */
  public record Field(String name, DataType type) implements Serializable {}

  /** The most digits that a decimal of a file can have. */
  public static final int MAX_DIGITS = 76;

  public static final int MAX_DEPTH = 100;
  private static final String BAG_ELEMENT = "tuple";

  /** The scalars' entries have the names of their kinds. */
  private static final ImmutableBiMap<Kind, SqlType> ENTRIES =
      Stream.<SqlType[]>of(
              BasicType.values(),
              TemporalType.values(),
              JsonSqlType.values(),
              new SqlType[] {BinaryType.BYTEA, BinaryType.UUID})
          .flatMap(Stream::of)
          .collect(
              ImmutableBiMap.toImmutableBiMap(
                  entry -> Kind.valueOf(((Enum<?>) entry).name()), entry -> entry));

  public static DataType of(Kind scalar) {
    return new DataType(scalar, SqlType.UNLIMITED, 0, ImmutableList.of(), "");
  }

  public static DataType of(SqlType scalar, int precision, int scale) {
    Kind kind = requireNonNull(ENTRIES.inverse().get(scalar));
    return kind == Kind.DECIMAL || kind == Kind.TEXT
        ? new DataType(kind, precision, scale, ImmutableList.of(), "")
        : of(kind);
  }

  public static DataType of(RelDataType type) {
    if (type.isStruct()) {
      return struct(
          Lists.transform(
              type.getFieldList(), field -> new Field(field.getName(), of(field.getType()))));
    } else if (type.getComponentType() != null) {
      return list(of(type.getComponentType()));
    } else if (type.getValueType() != null) {
      return map(of(type.getValueType()));
    } else if (type.getSqlTypeName() == SqlTypeName.NULL) {
      return of(Kind.TEXT);
    }
    boolean unlimited = DurocTypeSystem.isUnconstrained(type);
    return SqlTypes.find(type)
        .filter(ENTRIES::containsValue)
        .map(
            entry ->
                of(
                    entry,
                    unlimited ? SqlType.UNLIMITED : type.getPrecision(),
                    unlimited ? 0 : Math.max(0, type.getScale())))
        .orElseGet(() -> unsupported(type.toString()));
  }

  public static DataType decimal(int precision, int scale) {
    return precision < 1 || precision > MAX_DIGITS || scale < 0 || scale > precision
        ? unsupported("DECIMAL(" + precision + ", " + scale + ")")
        : of(BasicType.DECIMAL, precision, scale);
  }

  public static DataType struct(List<Field> fields) {
    return new DataType(Kind.STRUCT, SqlType.UNLIMITED, 0, ImmutableList.copyOf(fields), "");
  }

  public static DataType list(DataType element) {
    return new DataType(
        Kind.LIST, SqlType.UNLIMITED, 0, ImmutableList.of(new Field("element", element)), "");
  }

  /** A list of structs that are never null, which Parquet can store as Pig's own storer does. */
  public static DataType bag(DataType tuple) {
    return new DataType(
        Kind.LIST, SqlType.UNLIMITED, 0, ImmutableList.of(new Field(BAG_ELEMENT, tuple)), "");
  }

  public static DataType map(DataType value) {
    return new DataType(
        Kind.MAP, SqlType.UNLIMITED, 0, ImmutableList.of(new Field("value", value)), "");
  }

  public static DataType unsupported(String description) {
    return new DataType(Kind.UNSUPPORTED, SqlType.UNLIMITED, 0, ImmutableList.of(), description);
  }

  /** Fails if a file's schema nests too deeply to be real. */
  public static void checkDepth(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("its types nest over " + MAX_DEPTH + " levels deep");
    }
  }

  /** The entry of a scalar. */
  public SqlType entry() {
    return requireNonNull(ENTRIES.get(kind));
  }

  /** The type of a list's elements, or of a map's values. */
  public DataType element() {
    return fields.get(0).type();
  }

  public boolean isBag() {
    return kind == Kind.LIST && fields.get(0).name().equals(BAG_ELEMENT);
  }

  public List<String> names() {
    return Lists.transform(fields, Field::name);
  }

  /** The position of a struct's field. An exact name wins over one in another case. */
  public OptionalInt positionOf(String name) {
    int exact = names().indexOf(name);
    return exact >= 0
        ? OptionalInt.of(exact)
        : IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
            .findFirst();
  }

  /** The first part of this type that cannot be read, if there is one. */
  public Optional<DataType> unsupportedPart() {
    return kind == Kind.UNSUPPORTED
        ? Optional.of(this)
        : fields.stream().flatMap(field -> field.type().unsupportedPart().stream()).findFirst();
  }

  public DataType withFields(UnaryOperator<DataType> change) {
    return new DataType(
        kind,
        precision,
        scale,
        fields.stream()
            .map(field -> new Field(field.name(), change.apply(field.type())))
            .collect(toImmutableList()),
        description);
  }

  /** Builds a list's value, which is a bag if its elements are rows. */
  public Object listOf(List<? extends @Nullable Object> elements) {
    return SqlArrays.array(
        element().kind == Kind.STRUCT ? PhysicalType.BAG : PhysicalType.TUPLE, elements);
  }

  /** A type that cannot be read is shown as text. */
  public RelDataType toType(RelDataTypeFactory types) {
    RelDataType type =
        switch (kind) {
          case STRUCT ->
              types.createStructType(
                  StructKind.PEEK_FIELDS_NO_EXPAND,
                  Lists.transform(fields, field -> field.type().toType(types)),
                  names());
          case LIST -> types.createArrayType(element().toType(types), -1);
          case MAP ->
              types.createMapType(
                  types.createSqlType(SqlTypeName.VARCHAR), element().toType(types));
          case UNSUPPORTED -> types.createSqlType(SqlTypeName.VARCHAR);
          default -> entry().create(types, precision, scale);
        };
    return types.createTypeWithNullability(type, true);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case STRUCT ->
          fields.stream()
              .map(field -> field.name() + " " + field.type())
              .collect(joining(", ", "STRUCT(", ")"));
      case LIST -> element() + "[]";
      case MAP -> "MAP(TEXT, " + element() + ")";
      case UNSUPPORTED -> description;
      default ->
          kind
              + (precision == SqlType.UNLIMITED
                  ? ""
                  : "(" + precision + (kind == Kind.DECIMAL ? ", " + scale : "") + ")");
    };
  }
}
