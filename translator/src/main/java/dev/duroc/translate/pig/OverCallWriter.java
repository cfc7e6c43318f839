package dev.duroc.translate.pig;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.translate.pig.expression.KeyCoercion;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.PigWindow;
import dev.duroc.translate.pig.plan.WindowFunctionRewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Writes the calls of piggybank's {@code Over} for one window over a relation. */
record OverCallWriter(PigWindow.Window window, PigRelation input, PigScriptBuilder script) {
  private static final String PIGGYBANK = "org.apache.pig.piggybank.evaluation.";

  /** The column that {@code Over} reads for a function other than a ranking function. */
  PigRelation.Column argument(PigWindow.Call call, AggregateTranslator aggregates) {
    return call.function().getArgList().isEmpty()
        ? nonNullColumn()
        : withDefault(call, aggregates.argument(call.function())).get(0);
  }

  /** Builds {@code Over(bag, 'function', before, after, ...)}, with a DEFINE of its own. */
  PigExpression call(
      String name,
      PigWindow.Call call,
      PigRelation rows,
      @Nullable Integer argument,
      Expression bag) {
    SqlKind kind = call.kind();
    String function = kind.lowerName;
    List<PigExpression> read = argument == null ? List.of() : List.of(rows.expression(argument));
    PigType type =
        argument == null ? PigType.INT : BagAggregate.resultType(kind.name(), read.get(0).type());
    List<Expression> options = new ArrayList<>();
    if (kind == SqlKind.RANK || kind == SqlKind.DENSE_RANK) {

      read =
          window.order().stream()
              .map(key -> rows.expression(key.getFieldIndex()))
              .distinct()
              .toList();
      IntStream.range(0, read.size())
          .forEach(position -> options.add(Expression.literal(position)));
    } else if (kind == SqlKind.LAG || kind == SqlKind.LEAD) {
      options.add(input.expression(call.function().getArgList().get(1)).value());
      Util.skip(withDefault(call, input.column(call.function().getArgList().get(0))))
          .forEach(fallback -> options.add(fallback.expression().value()));
    } else if (argument != null
        && kind != SqlKind.COUNT
        && WindowFunctionRewriter.isAggregate(call.function().getAggregation())) {
      function += "(" + read.get(0).type() + ")";
    }
    List<Expression> all =
        new ArrayList<>(
            List.of(
                read.isEmpty() ? bag : FieldPrefixes.project(bag, read),
                Expression.literal(function)));
    if (kind != SqlKind.ROW_NUMBER) {
      explanation(call).forEach(script::note);
      all.addAll(List.of(Expression.literal(call.before()), Expression.literal(call.after())));
    }
    all.addAll(options);
    script
        .preamble()
        .define(
            "Stitch",
            FunctionSpec.of(PIGGYBANK + "Stitch"),
            "Over computes one value for each row of a bag, and Stitch appends it to that row.");
    String defined =
        script
            .preamble()
            .define(
                CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, Nouns.words(name)) + "Over",
                FunctionSpec.of(PIGGYBANK + "Over", name + ":" + type));
    return PigExpression.of(
        Expression.call(defined, all.toArray(Expression[]::new)),
        type,
        argument != null && kind != SqlKind.COUNT);
  }

  private static List<String> explanation(PigWindow.Call call) {
    String frame =
        "In Over, "
            + call.before()
            + ", "
            + call.after()
            + " is the frame: "
            + (call.before() == PigWindow.UNBOUNDED && call.after() == PigWindow.UNBOUNDED
                ? "the whole group"
                : "from "
                    + bound(call.before(), "first", "before")
                    + " to "
                    + bound(call.after(), "last", "after"))
            + ".";
    return switch (call.kind()) {
      case RANK, DENSE_RANK ->
          List.of(
              frame,
              "The numbers after the frame are the positions of the fields that decide a tie.");
      case LAG, LEAD -> List.of(frame, "The number after the frame is how many rows away to look.");
      default -> List.of(frame);
    };
  }

  private static String bound(int rows, String end, String direction) {
    return rows == PigWindow.UNBOUNDED
        ? "the " + end + " row"
        : rows == 0 ? "the current row" : rows + (rows == 1 ? " row " : " rows ") + direction;
  }

  /**
   * A function's argument, followed by the default of LAG or LEAD if there is one, coerced to a
   * common type.
   */
  private List<PigRelation.Column> withDefault(PigWindow.Call call, PigRelation.Column value) {
    List<Integer> operands = call.function().getArgList();
    return operands.size() < 3
        ? List.of(value)
        : Lists.transform(
            KeyCoercion.toCommonType(
                List.of(value.expression(), input.expression(operands.get(2))),
                call.function().getType()),
            value::with);
  }

  /** A column that is never NULL, since {@code Over} counts only non-null values. */
  private PigRelation.Column nonNullColumn() {
    return input.columns().values().stream()
        .filter(column -> !column.expression().nullable())
        .findFirst()
        .orElse(new PigRelation.Column("one", PigExpression.literal(1)));
  }
}
