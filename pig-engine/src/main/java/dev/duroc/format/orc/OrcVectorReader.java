package dev.duroc.format.orc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.duroc.format.columnar.FileValues;
import dev.duroc.sqltype.ByteStrings;
import dev.duroc.sqltype.DataType;
import dev.duroc.sqltype.DataType.Kind;
import dev.duroc.value.Timestamps;
import dev.duroc.value.Tuple;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.DoubleColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;

/** Copies the library's vectors into Duroc's. */
final class OrcVectorReader {
  private OrcVectorReader() {}

  static void copy(
      ColumnVector from,
      TypeDescription stored,
      dev.duroc.format.columnar.ColumnVector to,
      int rows) {
    to.clearText();
    for (int row = 0; row < rows; row++) {
      int at = from.isRepeating ? 0 : row;
      to.nulls[row] = !from.noNulls && from.isNull[at];
      if (to.nulls[row]) {
        continue;
      }
      if (from instanceof LongColumnVector longs) {
        to.longs[row] =
            to.type.kind() == Kind.DATE ? FileValues.date(longs.vector[at]) : longs.vector[at];
      } else if (from instanceof DoubleColumnVector doubles) {
        to.doubles[row] = doubles.vector[at];
      } else if (from instanceof BytesColumnVector bytes && to.type.kind() == Kind.TEXT) {
        to.appendText(row, bytes.vector[at], bytes.start[at], bytes.length[at]);
      } else {
        to.set(row, valueOf(from, stored, to.type, row));
      }
    }
  }

  private static @Nullable Object valueOf(
      ColumnVector vector, TypeDescription stored, DataType type, int row) {
    int at = vector.isRepeating ? 0 : row;
    if (!vector.noNulls && vector.isNull[at]) {
      return null;
    } else if (vector instanceof LongColumnVector longs) {
      return switch (type.kind()) {
        case BOOLEAN -> longs.vector[at] != 0;
        case DATE -> FileValues.date(longs.vector[at]);
        case SMALLINT, INTEGER -> (int) longs.vector[at];
        default -> longs.vector[at];
      };
    } else if (vector instanceof DoubleColumnVector doubles) {
      return type.kind() == Kind.REAL
          ? (Object) (float) doubles.vector[at]
          : (Object) doubles.vector[at];
    } else if (vector instanceof BytesColumnVector bytes) {
      byte[] value =
          Arrays.copyOfRange(bytes.vector[at], bytes.start[at], bytes.start[at] + bytes.length[at]);
      return type.kind() == Kind.TEXT ? new String(value, UTF_8) : ByteStrings.of(value);
    } else if (vector instanceof DecimalColumnVector decimals) {
      return decimals.vector[at].getHiveDecimal().bigDecimalValue().setScale(type.scale());
    } else if (vector instanceof TimestampColumnVector times) {
      return Timestamps.of(
          Instant.ofEpochSecond(
              Math.floorDiv(times.time[at], Duration.ofSeconds(1).toMillis()), times.nanos[at]));
    }
    return nested(vector, stored.getChildren(), type, at);
  }

  private static Object nested(
      ColumnVector vector, List<TypeDescription> parts, DataType type, int at) {
    if (vector instanceof StructColumnVector struct) {
      @Nullable Object[] fields = new Object[parts.size()];
      Arrays.setAll(
          fields, i -> valueOf(struct.fields[i], parts.get(i), type.fields().get(i).type(), at));
      return new Tuple(fields);
    } else if (vector instanceof ListColumnVector list) {
      @Nullable Object[] elements = new Object[(int) list.lengths[at]];
      Arrays.setAll(
          elements,
          i -> valueOf(list.child, parts.get(0), type.element(), (int) list.offsets[at] + i));
      return type.listOf(Arrays.asList(elements));
    }
    MapColumnVector map = (MapColumnVector) vector;
    DataType key = OrcTypes.read(parts.get(0), 0);
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = (int) map.offsets[at]; i < map.offsets[at] + map.lengths[at]; i++) {
      entries.put(
          FileValues.mapKey(valueOf(map.keys, parts.get(0), key, i), key),
          valueOf(map.values, parts.get(1), type.element(), i));
    }
    return entries;
  }
}
