package dev.duroc.algebra;

import java.util.Objects;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function that uses a {@link Plugin} to merge partial results, each a tuple, into
 * one.
 */
public final class PluginAggregate extends SqlAggFunction {
  private final Plugin merger;

  public PluginAggregate(String name, Plugin merger) {
    super(
        name,
        null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0,
        null,
        OperandTypes.ANY,
        SqlFunctionCategory.USER_DEFINED_FUNCTION,
        false,
        false,
        Optionality.FORBIDDEN);
    this.merger = merger;
  }

  public Plugin merger() {
    return merger;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PluginAggregate aggregate && merger.equals(aggregate.merger);
  }

  @Override
  public int hashCode() {
    return Objects.hash(merger);
  }
}
