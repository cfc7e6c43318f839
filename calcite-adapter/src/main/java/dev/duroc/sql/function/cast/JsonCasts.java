package dev.duroc.sql.function.cast;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sqltype.BasicType;
import dev.duroc.sqltype.JsonEncoder;
import dev.duroc.sqltype.SqlType;
import dev.duroc.value.JsonValue;
import dev.duroc.value.Jsonb;
import java.util.List;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;

/** Conversions of any value to json, and of jsonb's scalars to SQL's. */
public final class JsonCasts {
  private JsonCasts() {}

  /** Builds the conversion of a value to json. NULL stays NULL. */
  public static RexNode encode(RexBuilder builder, RexNode value, Span span) {
    RelDataTypeFactory types = builder.getTypeFactory();
    return ExtendedTypes.isJson(value.getType())
        ? value
        : JavaMethodOperator.of("TO_JSON", JsonCasts.class, "toJson")
            .binding(JsonEncoder.of(value.getType()))
            .at(span)
            .call(
                builder,
                types.createTypeWithNullability(TypeFamily.JSON.toType(types), true),
                List.of(value));
  }

  public static JsonValue toJson(JsonEncoder encoder, FunctionContext context, Object value) {
    return encoder.encode(value, context.sqlClock().zone());
  }

  /** The boolean or the number that a value holds, whichever the target of a cast needs. */
  static Object scalar(Jsonb json, SqlType to) {
    if (json.kind() != (to == BasicType.BOOLEAN ? JsonValue.Kind.BOOLEAN : JsonValue.Kind.NUMBER)) {
      throw Diagnostic.error(
              ErrorCode.BAD_VALUE,
              "cannot cast a jsonb " + json.kind().label() + " to " + to.label())
          .fix("extract it as text with `->>`, and cast that")
          .toException();
    }
    return requireNonNull(json.scalar());
  }
}
