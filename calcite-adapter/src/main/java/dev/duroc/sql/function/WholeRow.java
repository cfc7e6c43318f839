package dev.duroc.sql.function;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.value.Tuple;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.jspecify.annotations.Nullable;

/**
 * A table's row as one value, whose fields keep the names of its columns. The operands of a call
 * are whether the row may be an outer join's padding, and then each column's name and value.
 */
public final class WholeRow {
  public static final SqlFunction FUNCTION = InternalOperators.of("WHOLE ROW", WholeRow::typeOf);

  /** Starts the names of the columns that DML adds to a table's own, which are not in its row. */
  public static final String HIDDEN = "\0";

  private WholeRow() {}

  public static boolean isHidden(String column) {
    return column.startsWith(HIDDEN) || column.equals(FileScan.FILE_NAME_COLUMN);
  }

  private static RelDataType typeOf(SqlOperatorBinding binding) {
    RelDataTypeFactory types = binding.getTypeFactory();
    RelDataTypeFactory.Builder row = types.builder();
    for (int i = 1; i < binding.getOperandCount(); i += 2) {
      row.add(
          requireNonNull(binding.getOperandLiteralValue(i, String.class)),
          binding.getOperandType(i + 1));
    }
    return types.enforceTypeWithNullability(row.build(), true);
  }

  static RexNode implement(RexCall call, RexBuilder rex) {
    List<RexNode> operands = call.getOperands();
    return JavaMethodOperator.of("ROW", WholeRow.class, "of")
        .acceptingNulls()
        .call(
            rex,
            call.getType(),
            IntStream.rangeClosed(0, operands.size() / 2)
                .mapToObj(i -> operands.get(2 * i))
                .toList());
  }

  /** The row of these values, or null if it is padding, in which every value is null. */
  public static @Nullable Tuple of(Boolean mayBePadding, @Nullable Object... values) {
    return mayBePadding && Arrays.stream(values).allMatch(Objects::isNull)
        ? null
        : new Tuple(values);
  }
}
