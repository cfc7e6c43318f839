package dev.duroc.stage.scan;

import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.FileScan;
import dev.duroc.codegen.ClassBuilder;
import dev.duroc.codegen.CodeBlock;
import dev.duroc.codegen.ExpressionCompiler;
import dev.duroc.codegen.GeneratedValue;
import dev.duroc.storage.fs.InputFile;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Generates the columns of a scan that are not in its files, and are the same for a whole split.
 */
final class VirtualColumns {
  private VirtualColumns() {}

  /** Returns empty for a column that the files hold. */
  static Optional<GeneratedValue> read(FileScan scan, int field, CodeBlock block) {
    RelDataType type = scan.getRowType().getFieldList().get(field).getType();
    return switch (scan.columns().get(field).position()) {
      case FileScan.Column.ABSENT ->
          Optional.of(GeneratedValue.nullOf(ExpressionCompiler.classOf(type)));
      case FileScan.Column.FILE_NAME, FileScan.Column.PARTITION_KEY -> {
        Expression value =
            block
                .code()
                .once(
                    Expressions.call(
                        ClassBuilder.TASK, "virtualColumn", Expressions.constant(field)));
        yield Optional.of(GeneratedValue.ofObject(value).asType(type, block));
      }
      default -> Optional.empty();
    };
  }

  /** The values of a split's virtual columns, by field. */
  static ImmutableMap<Integer, Object> valuesOf(
      FileScan scan, InputFile file, Map<Integer, @Nullable Object> partition) {
    ImmutableMap.Builder<Integer, Object> values = ImmutableMap.builder();
    for (int field = 0; field < scan.columns().size(); field++) {
      Object value =
          scan.columns().get(field).position() == FileScan.Column.FILE_NAME
              ? file.name()
              : partition.get(field);
      if (value != null) {
        values.put(field, value);
      }
    }
    return values.buildOrThrow();
  }
}
