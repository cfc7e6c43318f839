package dev.duroc.stage.pipeline;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.row.RowReader;
import dev.duroc.row.Slice;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Unpacks the chunks that the stage from {@link dev.duroc.stage.PlanExecutor#rows} sends. */
public final class PackedRowIterator {
  private final List<PhysicalType> fields;
  private final RowReader reader = new RowReader();
  private final Slice text = new Slice();

  public PackedRowIterator(List<PhysicalType> fields) {
    this.fields = fields;
  }

  public static ImmutableList<PhysicalType> fieldsOf(RelNode plan) {
    return plan.getRowType().getFieldList().stream()
        .map(field -> PhysicalType.of(field.getType()))
        .collect(toImmutableList());
  }

  public void start(byte[] chunk) {
    reader.start(chunk, 0);
  }

  /** The next row of the chunk, or null at its end. */
  public @Nullable Object @Nullable [] next() {
    if (reader.isAtEndOfArray()) {
      return null;
    }
    checkState(reader.skipIfNull(), "a row starts with a marker");
    @Nullable Object[] row = new Object[fields.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = reader.skipIfNull() ? null : read(fields.get(i));
    }
    return row;
  }

  private @Nullable Object read(PhysicalType physicalType) {
    return switch (physicalType) {
      case BOOLEAN -> reader.readBoolean();
      case INT -> reader.readInt();
      case LONG -> reader.readLong();
      case FLOAT -> reader.readFloat();
      case DOUBLE -> reader.readDouble();
      case TEXT -> {
        reader.readText(text);
        yield text.toString();
      }
      default -> reader.readValue();
    };
  }
}
