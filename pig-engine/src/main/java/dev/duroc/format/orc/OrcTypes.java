package dev.duroc.format.orc;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import java.util.List;
import java.util.UUID;
import org.apache.orc.TypeDescription;

/** Converts between ORC's types and Duroc's. */
final class OrcTypes {
  private static final int MAX_DIGITS = 38;

  private OrcTypes() {}

  static DataType read(TypeDescription type, int depth) {
    DataType.checkDepth(depth);
    List<DataType> parts =
        type.getChildren() == null
            ? List.of()
            : type.getChildren().stream().map(child -> read(child, depth + 1)).toList();
    return switch (type.getCategory()) {
      case BOOLEAN -> DataType.of(Kind.BOOLEAN);
      case BYTE, SHORT -> DataType.of(Kind.SMALLINT);
      case INT, LONG -> integer(type);
      case FLOAT -> DataType.of(Kind.REAL);
      case DOUBLE -> DataType.of(Kind.DOUBLE);
      case STRING, VARCHAR, CHAR -> DataType.of(Kind.TEXT);
      case BINARY -> DataType.of(Kind.BYTEA);
      case DATE -> DataType.of(Kind.DATE);
      case TIMESTAMP -> DataType.of(Kind.TIMESTAMP);
      case TIMESTAMP_INSTANT -> DataType.of(Kind.TIMESTAMPTZ);
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case LIST -> DataType.list(parts.get(0));
      case MAP -> FileValues.mapType(parts.get(0), parts.get(1));
      case STRUCT ->
          FileValues.structType(
              Streams.zip(type.getFieldNames().stream(), parts.stream(), DataType.Field::new)
                  .toList());
      default -> DataType.unsupported(type.toString());
    };
  }

  /** Spark stores the types that ORC lacks as integers, and names them in an attribute. */
  private static DataType integer(TypeDescription type) {
    String inSpark = Strings.nullToEmpty(type.getAttributeValue("spark.sql.catalyst.type"));
    if (inSpark.startsWith("interval") || inSpark.startsWith("time(")) {
      return DataType.unsupported("Spark's " + inSpark);
    }
    return DataType.of(
        inSpark.equals("timestamp_ntz")
            ? Kind.TIMESTAMP
            : type.getCategory() == TypeDescription.Category.INT ? Kind.INTEGER : Kind.BIGINT);
  }

  static TypeDescription write(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> TypeDescription.createBoolean();
      case SMALLINT -> TypeDescription.createShort();
      case INTEGER -> TypeDescription.createInt();
      case BIGINT -> TypeDescription.createLong();
      case REAL -> TypeDescription.createFloat();
      case DOUBLE -> TypeDescription.createDouble();
      case TEXT, UUID, JSON, JSONB -> TypeDescription.createString();
      case BYTEA -> TypeDescription.createBinary();
      case DATE -> TypeDescription.createDate();
      case TIMESTAMP -> TypeDescription.createTimestamp();
      case TIMESTAMPTZ -> TypeDescription.createTimestampInstant();
      case DECIMAL -> {
        if (type.precision() > MAX_DIGITS) {
          throw BinaryWriter.cannotWrite(type, BinaryFormat.ORC);
        }
        yield TypeDescription.createDecimal()
            .withScale(type.scale())
            .withPrecision(type.precision());
      }
      case LIST -> TypeDescription.createList(write(type.element()));
      case MAP -> TypeDescription.createMap(TypeDescription.createString(), write(type.element()));
      case STRUCT -> {
        TypeDescription struct = TypeDescription.createStruct();
        type.fields().forEach(field -> struct.addField(field.name(), write(field.type())));
        yield struct;
      }
      default -> throw BinaryWriter.cannotWrite(type, BinaryFormat.ORC);
    };
  }
}
