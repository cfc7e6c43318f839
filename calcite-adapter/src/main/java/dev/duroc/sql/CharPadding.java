package dev.duroc.sql;

import com.google.common.base.Suppliers;
import dev.duroc.algebra.RelNodes;
import dev.duroc.algebra.Subquery;
import dev.duroc.sql.function.FunctionRegistry;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.text.PaddingFunctions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * Gives a CHAR(n) its trailing spaces back where PostgreSQL shows them: in a result, to a pattern,
 * and to the functions that print any type. A constant that is compared with one loses its own.
 */
final class CharPadding {
  private static final Pattern PATTERN_OPERATORS = Pattern.compile("I?LIKE|SIMILAR TO|!?~\\*?");
  private static final Pattern PRINTING_FUNCTIONS =
      Pattern.compile("CONCAT|OCTET_LENGTH|TO_JSONB?|JSONB?_BUILD_(ARRAY|OBJECT)");

  /** These print all their arguments but the first, which is text. */
  private static final Set<String> TEMPLATE_FUNCTIONS = Set.of("CONCAT_WS", "FORMAT");

  /** A LIKE pattern that matches the same values whether or not they are padded. */
  private static final Pattern OPEN_ENDED = Pattern.compile("[^ _\\\\]*%");

  private final RexBuilder rex;
  private final Set<RelNode> relations;
  private final BiConsumer<RelNode, RelNode> origins;
  private final CharWidths widths = new CharWidths();
  private final Map<RelNode, RelNode> rewritten = new HashMap<>();

  /**
   * Creates the rewriter for one query.
   *
   * @param relations the plans of the tables, views and aliases that the query names
   * @param origins is given each node that is replaced, and its replacement
   */
  CharPadding(RexBuilder rex, Set<RelNode> relations, BiConsumer<RelNode, RelNode> origins) {
    this.rex = rex;
    this.relations = relations;
    this.origins = origins;
  }

  /** The plan with its CHAR(n) fields padded. */
  static RelNode ofResult(RelNode plan) {
    List<Integer> widths = new CharWidths().of(plan);
    List<RexNode> fields = new ArrayList<>(RelNodes.fields(plan));
    for (int i = 0; i < fields.size(); i++) {
      fields.set(i, padded(fields.get(i), widths.get(i), plan.getCluster().getRexBuilder()));
    }
    return fields.equals(RelNodes.fields(plan))
        ? plan
        : RelNodes.project(plan, fields, plan.getRowType());
  }

  /** Rewrites the expressions that the query added to a plan. */
  RelNode rewrite(RelNode node) {
    RelNode result = relations.contains(node) ? node : rewritten.get(node);
    if (result == null) {
      List<RelNode> inputs = node.getInputs().stream().map(this::rewrite).toList();
      result =
          (inputs.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), inputs))
              .accept(new ExpressionRewriter(node));
      if (!result.equals(node)) {
        origins.accept(node, result);
      }
      rewritten.put(node, result);
    }
    return result;
  }

  private static RexNode padded(RexNode value, int width, RexBuilder rex) {
    return width == CharWidths.NONE
        ? value
        : rex.makeCall(
            value.getType(),
            FunctionRegistry.named("RPAD"),
            List.of(value, rex.makeBigintLiteral(BigDecimal.valueOf(width))));
  }

  private final class ExpressionRewriter extends RexShuttle {
    private final Supplier<List<Integer>> fields;

    ExpressionRewriter(RelNode node) {
      this.fields = Suppliers.memoize(() -> widths.ofInputs(node));
    }

    @Override
    public RexNode visitCall(RexCall original) {
      RexCall call = (RexCall) super.visitCall(original);
      Subquery subquery = Subquery.of(call);
      if (subquery != null && !rewrite(subquery.plan()).equals(subquery.plan())) {
        return rex.makeCall(
            call.getParserPosition(),
            call.getType(),
            new Subquery(subquery.form(), subquery.comparison(), rewrite(subquery.plan())),
            call.getOperands());
      }
      List<RexNode> operands = new ArrayList<>(call.getOperands());
      for (int i = 0; i < operands.size(); i++) {
        RexNode operand = operands.get(i);
        if (!SqlTypeUtil.isCharacter(operand.getType())) {
          continue;
        }
        if (call.isA(SqlKind.BINARY_COMPARISON)) {
          operands.set(i, comparedWith(operands.get(1 - i), operand));
        } else if (seesPadding(call, i)) {
          operands.set(i, padded(operand, widths.of(operand, fields.get()), rex));
        }
      }
      return operands.equals(call.getOperands()) ? call : call.clone(call.getType(), operands);
    }

    /** The validator may have cast either side to the longer one's type. */
    private RexNode comparedWith(RexNode other, RexNode value) {
      return CharWidths.hasLength(value.getType())
              && SqlCasts.constant(value) instanceof String constant
              && constant.endsWith(" ")
              && CharWidths.hasLength(other.getType())
              && widths.of(SqlCasts.withoutWidening(other), fields.get()) != CharWidths.NONE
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
    return PRINTING_FUNCTIONS.matcher(name).matches()
        || (operand > 0 && TEMPLATE_FUNCTIONS.contains(name));
  }
}
