package dev.duroc.sql;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.algebra.KeyedInput;
import dev.duroc.algebra.RexTrees;
import dev.duroc.algebra.Subquery;
import dev.duroc.sql.dialect.DialectPlanRewriter;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.PaddingFunctions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Gives a CHAR(n) its trailing spaces back where PostgreSQL shows them: to a pattern, and to the
 * functions that print any type. A constant that is compared with one loses its own.
 */
final class CharPadding extends QueryRewriter {
  private static final Pattern PATTERN_OPERATORS = Pattern.compile("I?LIKE|SIMILAR TO|!?~\\*?");
  private static final Pattern PRINTING_FUNCTIONS =
      Pattern.compile(
          "CONCAT|OCTET_LENGTH|(ROW_|ARRAY_)?TO_JSONB?|JSONB?_BUILD_(ARRAY|OBJECT)|JSONB?_(OBJECT_)?AGG");

  /** These print all their arguments but the first, which is text. */
  private static final Set<String> TEMPLATE_FUNCTIONS = Set.of("CONCAT_WS", "FORMAT");

  /** A LIKE pattern that matches the same values whether or not they are padded. */
  private static final Pattern OPEN_ENDED = Pattern.compile("[^ _\\\\]*%");

  private final RexBuilder rex;
  private final PrintedForms forms = new PrintedForms();
  private final FormRestorer restorer;

  CharPadding(RexBuilder rex, Set<RelNode> relations, DialectPlanRewriter.Origins origins) {
    super(relations, origins);
    this.rex = rex;
    this.restorer = new FormRestorer(forms, rex);
  }

  @Override
  RelNode apply(RelNode original) {
    forms.enter(original);
    return super.apply(original);
  }

  @Override
  RelNode rewrite(RelNode original, RelNode node) {
    ExpressionRewriter expressions = new ExpressionRewriter(original);
    if (node instanceof Aggregate aggregate) {
      KeyedInput input = new KeyedInput(aggregate.getInput(), field -> field);
      return input.aggregate(
          aggregate,
          aggregate.getAggCallList().stream()
              .map(
                  call ->
                      prints(call.getAggregation())
                          ? call.withArgList(
                              call.getArgList().stream()
                                  .map(field -> input.add(expressions.restore(input.field(field))))
                                  .toList())
                          : call)
              .toList());
    }
    return node.accept(expressions);
  }

  private final class ExpressionRewriter extends RexShuttle {
    private final Supplier<List<PrintedForm>> fields;

    ExpressionRewriter(RelNode node) {
      this.fields = Suppliers.memoize(() -> forms.ofInputs(node));
    }

    RexNode restore(RexNode value) {
      return restorer.restore(value, fields.get());
    }

    @Override
    public RexNode visitOver(RexOver original) {
      RexOver over = (RexOver) super.visitOver(original);
      return prints(over.getOperator())
          ? RexTrees.withWindow(
              over,
              over.getAggOperator(),
              Lists.transform(over.getOperands(), this::restore),
              over.getWindow().partitionKeys,
              over.getWindow().orderKeys,
              rex)
          : over;
    }

    @Override
    public RexNode visitCall(RexCall original) {
      RexCall call = (RexCall) super.visitCall(original);
      if (call.getOperator() instanceof Subquery subquery) {
        return subquery.with(
            call, forms.inside(call, fields.get(), CharPadding.this::apply), call.getOperands());
      }
      List<RexNode> operands = new ArrayList<>(call.getOperands());
      for (int i = 0; i < operands.size(); i++) {
        RexNode operand = operands.get(i);
        if (call.isA(SqlKind.BINARY_COMPARISON)) {
          operands.set(i, comparedWith(operands.get(1 - i), operand));
        } else if (seesPadding(call, i)) {
          operands.set(i, restore(operand));
        } else if (operand.getType().getSqlTypeName() == SqlTypeName.TIME
            && seesOffset(call)
            && forms.of(operand, fields.get()) == PrintedForm.Simple.ZONED_TIME) {
          throw PrintedForm.Simple.ZONED_TIME.refusal();
        }
      }
      return operands.equals(call.getOperands()) ? call : call.clone(call.getType(), operands);
    }

    /** The validator may have cast either side to the longer one's type. */
    private RexNode comparedWith(RexNode other, RexNode value) {
      return PrintedForms.hasLength(value.getType())
              && SqlCasts.constant(value) instanceof String constant
              && constant.endsWith(" ")
              && PrintedForms.hasLength(other.getType())
              && forms.of(other, fields.get()) != PrintedForm.Simple.PLAIN
          ? rex.makeAbstractCast(
              value.getType(), rex.makeLiteral(PaddingFunctions.trimEnd(constant)), false)
          : value;
    }
  }

  private static boolean seesPadding(RexCall call, int operand) {
    String name = call.getOperator().getName();
    if (PATTERN_OPERATORS.matcher(name).matches()) {
      return operand == 0
          && !(name.endsWith("LIKE")
              && SqlCasts.constant(call.getOperands().get(1)) instanceof String pattern
              && "\\".equals(SqlCasts.constant(call.getOperands().get(2)))
              && OPEN_ENDED.matcher(pattern).matches());
    }
    RelDataType type = call.getOperands().get(operand).getType();
    if (call.isA(SqlKind.CAST)) {
      return !SqlTypeUtil.isCharacter(type)
          && (SqlTypeUtil.isCharacter(call.getType()) || ExtendedTypes.isJson(call.getType()));
    }
    return prints(call.getOperator())
        || (operand > 0 ? TEMPLATE_FUNCTIONS.contains(name) : name.equals("ARRAY_TO_STRING"));
  }

  private static boolean prints(SqlOperator function) {
    return PRINTING_FUNCTIONS.matcher(function.getName()).matches();
  }

  /** Whether a call gives another value for a time that has an offset. */
  private static boolean seesOffset(RexCall call) {
    return call.getType().getSqlTypeName() == SqlTypeName.TIMESTAMP
        || call.getOperator().getName().equals("TIMEZONE")
        || (SqlCasts.constant(call.getOperands().get(0)) instanceof String field
            && field.equalsIgnoreCase("epoch"));
  }
}
