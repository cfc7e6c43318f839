package dev.duroc.stage.pipeline;

import dev.duroc.algebra.PhysicalType;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedRow;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.row.SortKeyEncoder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;

/** Generates the code that writes the keys that rows are hashed or sorted by. */
public final class KeyGenerator {
  private static final int NULL_FIRST = 0;
  private static final int PRESENT = 1;
  private static final int NULL_LAST = 2;

  private KeyGenerator() {}

  /**
   * Whether values of a type are equal exactly when they pack to the same bytes, so that a hash key
   * can be decoded. Equal decimals may differ in scale, datetimes in zone, intervals in units, and
   * bags and maps in order.
   */
  public static boolean packsExactly(PhysicalType physicalType) {
    return switch (physicalType) {
      case DECIMAL, BIG_DECIMAL, DATETIME, INTERVAL, JSON, TUPLE, BAG, MAP -> false;
      default -> true;
    };
  }

  /** Writes one field of a hash key. */
  public static void writeHashed(
      GeneratedValue value, PhysicalType physicalType, Expression key, CodeBlock block) {
    if (packsExactly(physicalType)) {
      RowPacker.write(value, physicalType.javaClass(), key, block);
    } else {
      writeSorted(
          value, physicalType.javaClass(), SortKeyEncoder.BY_VALUE, false, false, key, block);
    }
  }

  /** Writes the first {@code count} fields of a row as a key that sorts as Pig's groups do. */
  public static void writeGroup(
      GeneratedRow row, RelDataType rowType, int count, Expression key, CodeBlock block) {
    for (int field = 0; field < count; field++) {
      Class<?> type = ExpressionCompiler.classOf(rowType.getFieldList().get(field).getType());
      writeSorted(row.get(field, block), type, SortKeyEncoder.BY_GROUP, false, true, key, block);
    }
  }

  /** Writes one field of a sort key. */
  public static void writeSorted(
      GeneratedValue value,
      Class<?> type,
      SortKeyEncoder order,
      boolean descending,
      boolean nullsLast,
      Expression key,
      CodeBlock block) {
    GeneratedValue writable = value.forWriting(type, block);
    CodeBlock.Branches branches = block.branch(writable.isNull());
    branches.then().call(key, "putByte", Expressions.constant(nullsLast ? NULL_LAST : NULL_FIRST));
    CodeBlock present = branches.otherwise();
    present.call(key, "putByte", Expressions.constant(PRESENT));
    Expression start = present.toVariable(Expressions.call(key, "size"));
    present.call(
        Expressions.constant(order), "write" + RowPacker.suffix(type), key, writable.content());
    if (descending) {
      present.run(Expressions.call(SortKeyEncoder.class, "reverse", key, start));
    }
  }
}
