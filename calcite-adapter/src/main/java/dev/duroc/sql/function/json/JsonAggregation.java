package dev.duroc.sql.function.json;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.sqltype.JsonEncoder;
import dev.duroc.sqltype.JsonSqlType;
import dev.duroc.sqltype.SqlTypes;
import dev.duroc.value.Bag;
import dev.duroc.value.JsonText;
import dev.duroc.value.JsonValue;
import dev.duroc.value.SqlTimeZone;
import dev.duroc.value.Tuple;
import java.io.Serializable;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;

/**
 * The last step of JSON_AGG, JSON_OBJECT_AGG and their jsonb forms.
 *
 * @param arguments the encoder of the value, after that of the key if the result is an object
 */
public record JsonAggregation(JsonSqlType type, ImmutableList<JsonEncoder> arguments)
    implements Serializable {
  /** Builds the result from a bag of the arguments of a group's rows. */
  public static RexNode resultOf(
      RexNode rows, List<RelDataType> argumentTypes, RelDataType type, RexBuilder rex) {
    JsonAggregation aggregation =
        new JsonAggregation(
            (JsonSqlType) SqlTypes.of(type),
            argumentTypes.stream().map(JsonEncoder::of).collect(toImmutableList()));
    return JavaMethodOperator.of("TO_JSON", JsonAggregation.class, "finish")
        .binding(aggregation)
        .call(rex, type, List.of(rows));
  }

  public static JsonValue finish(JsonAggregation aggregation, FunctionContext context, Bag rows) {
    List<JsonEncoder> encoders = aggregation.arguments;
    SqlTimeZone zone = context.sqlClock().zone();
    boolean object = encoders.size() == 2;
    StringBuilder text = new StringBuilder();
    for (Tuple row : rows) {
      JsonText first = encoders.get(0).encode(row.get(0), zone);
      if (!text.isEmpty()) {
        // PostgreSQL starts a line for each array or row.
        text.append(
            !object && encoders.get(0).isContainer() && row.get(0) != null ? ", \n " : ", ");
      }
      text.append(
          object
              ? JsonBuildFunctions.member(first, encoders.get(1).encode(row.get(1), zone))
              : first.text());
    }
    return aggregation.type.of(new JsonText(object ? "{ " + text + " }" : "[" + text + "]"));
  }
}
