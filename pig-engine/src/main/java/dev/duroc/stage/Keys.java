package dev.duroc.stage;

import dev.duroc.algebra.Representation;
import dev.duroc.codegen.Block;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.Row;
import dev.duroc.codegen.Value;
import dev.duroc.row.SortKeys;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;

/** Generates the code that writes the keys that rows are hashed or sorted by. */
final class Keys {
  private static final int NULL_FIRST = 0;
  private static final int PRESENT = 1;
  private static final int NULL_LAST = 2;

  private Keys() {}

  /**
   * Whether values are equal just when they pack to the same bytes, so that a hash key can be read
   * back. Equal decimals may differ in scale, datetimes in zone, intervals in units, and bags and
   * maps in order.
   */
  static boolean packsExactly(Representation representation) {
    return switch (representation) {
      case DECIMAL, BIG_DECIMAL, DATETIME, INTERVAL, TUPLE, BAG, MAP -> false;
      default -> true;
    };
  }

  /** Writes a part of a key for hashing. */
  static void writeHashed(Value value, Representation representation, Expression key, Block block) {
    if (packsExactly(representation)) {
      Packing.write(value, representation.javaClass(), key, block);
    } else {
      writeSorted(value, representation.javaClass(), SortKeys.BY_VALUE, false, false, key, block);
    }
  }

  /** Writes the first {@code count} fields of a row as a key that sorts as Pig's groups do. */
  static void writeGroup(Row row, RelDataType rowType, int count, Expression key, Block block) {
    for (int field = 0; field < count; field++) {
      Class<?> type = ExpressionCompiler.classOf(rowType.getFieldList().get(field).getType());
      writeSorted(row.get(field, block), type, SortKeys.BY_GROUP, false, true, key, block);
    }
  }

  /** Writes a part of a key for sorting. */
  static void writeSorted(
      Value value,
      Class<?> type,
      SortKeys order,
      boolean descending,
      boolean nullsLast,
      Expression key,
      Block block) {
    Value held = value.forWriting(type, block);
    Block.Branches branches = block.branch(held.isNull());
    branches.then().call(key, "putByte", Expressions.constant(nullsLast ? NULL_LAST : NULL_FIRST));
    Block present = branches.otherwise();
    present.call(key, "putByte", Expressions.constant(PRESENT));
    Expression start = present.keep(Expressions.call(key, "size"));
    present.call(Expressions.constant(order), "write" + Packing.suffix(type), key, held.content());
    if (descending) {
      present.run(Expressions.call(SortKeys.class, "reverse", key, start));
    }
  }
}
