package dev.duroc.sqltype;

import com.google.common.collect.ImmutableList;
import dev.duroc.sqltype.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the type that holds the values of a column in two files, with no loss. */
public final class DataTypeMerger {
  private DataTypeMerger() {}

  /** Returns empty if there is no such type. Structs are matched by the names of their fields. */
  public static Optional<DataType> merge(DataType left, DataType right) {
    if (left.equals(right)) {
      return Optional.of(left);
    } else if (left.kind().compareTo(right.kind()) > 0) {
      return merge(right, left);
    } else if (left.kind() == right.kind() && !left.kind().isScalar()) {
      return left.kind() == Kind.UNSUPPORTED ? Optional.of(left) : mergeFields(left, right);
    } else if (left.kind().isExactNumber() && right.kind() == Kind.DECIMAL) {
      int scale = Math.max(left.scale(), right.scale());
      return Optional.of(
          DataType.decimal(Math.max(integerDigits(left), integerDigits(right)) + scale, scale));
    }
    boolean widens =
        switch (right.kind()) {
          case INTEGER, BIGINT -> left.kind().isExactNumber();
          // Pandas writes integers as doubles in a file where one of them is missing.
          case DOUBLE -> left.kind() != Kind.BOOLEAN && left.kind() != Kind.DECIMAL;
          case TIMESTAMP -> left.kind() == Kind.DATE;
          default -> false;
        };
    return widens ? Optional.of(right) : Optional.empty();
  }

  private static Optional<DataType> mergeFields(DataType left, DataType right) {
    List<DataType.Field> fields = new ArrayList<>(left.fields());
    for (DataType.Field field : right.fields()) {
      int position = left.positionOf(field.name()).orElse(-1);
      if (position < 0) {
        fields.add(field);
        continue;
      }
      Optional<DataType> merged = merge(fields.get(position).type(), field.type());
      if (merged.isEmpty()) {
        return merged;
      }
      fields.set(position, new DataType.Field(fields.get(position).name(), merged.get()));
    }
    return Optional.of(
        new DataType(left.kind(), left.precision(), 0, ImmutableList.copyOf(fields), ""));
  }

  private static int integerDigits(DataType number) {
    return switch (number.kind()) {
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> number.precision() - number.scale();
    };
  }
}
