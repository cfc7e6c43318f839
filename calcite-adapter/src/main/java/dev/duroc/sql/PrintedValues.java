package dev.duroc.sql;

import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.PhysicalType;
import dev.duroc.algebra.SqlArrays;
import dev.duroc.sql.function.date.FormattingFunctions;
import dev.duroc.sql.function.text.PaddingFunctions;
import dev.duroc.sqltype.SqlValueFormatter;
import dev.duroc.value.Bag;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The run-time functions that give a value its {@link PrintedForm}, or take that away. */
public final class PrintedValues {
  private PrintedValues() {}

  public static Object pad(PrintedForm form, Object value) {
    return mapText(
        form,
        value,
        (text, width) ->
            text + " ".repeat(Math.max(0, width - text.codePointCount(0, text.length()))));
  }

  public static Object unpad(PrintedForm form, Object value) {
    return mapText(form, value, (text, width) -> PaddingFunctions.trimEnd(text));
  }

  public static String withOffset(FunctionContext context, long time) {
    return SqlValueFormatter.write(time, SqlTypeName.TIME)
        + FormattingFunctions.toChar(context, context.sqlClock().start(), "OF");
  }

  private static Object mapText(
      PrintedForm form, Object value, BiFunction<String, Integer, String> change) {
    if (form instanceof PrintedForm.Simple) {
      return value;
    } else if (form instanceof PrintedForm.Padded padded) {
      return change.apply((String) value, padded.width());
    }
    List<@Nullable Object> parts = new ArrayList<>();
    for (Object each : SqlArrays.of(value)) {
      parts.add(each == null ? null : mapText(form.part(parts.size()), each, change));
    }
    return SqlArrays.array(value instanceof Bag ? PhysicalType.BAG : PhysicalType.TUPLE, parts);
  }
}
