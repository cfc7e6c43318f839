package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.macro.MacroExpander;
import dev.duroc.sqlparser.tree.Marker;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Lowers the functions, operators and conditions of a dialect, with its macros. */
final class DialectCallRewriter {
  private final MacroExpander macros;
  private final UnaryOperator<SqlNode> subtrees;
  private final Function<SqlCall, SqlNode> step;

  /**
   * Creates the rewriter for one query.
   *
   * @param subtrees desugars a whole expression
   * @param step desugars one call, whose operands are done
   */
  DialectCallRewriter(
      MacroExpander macros, UnaryOperator<SqlNode> subtrees, Function<SqlCall, SqlNode> step) {
    this.macros = macros;
    this.subtrees = subtrees;
    this.step = step;
  }

  /**
   * Whether this is a call by name, with or without OVER and the like, that the parser did not
   * invent.
   */
  static boolean appliesTo(SqlCall call) {
    return call.isA(MacroExpander.DECORATIONS)
        ? call.operand(0) instanceof SqlCall function && appliesTo(function)
        : call.getOperator() instanceof SqlUnresolvedFunction
            && !call.getOperator().getName().matches("\\$.*|GROUPS");
  }

  SqlNode rewrite(SqlCall call) {
    return rewrite(call, null);
  }

  /** The clauses around a call move to each aggregate in the macro's body. */
  private SqlNode rewrite(SqlCall call, @Nullable UnaryOperator<SqlNode> clauses) {
    SqlParserPos at = call.getParserPosition();
    UnaryOperator<SqlNode> outer = clauses == null ? UnaryOperator.identity() : clauses;
    if (call.isA(MacroExpander.DECORATIONS)) {
      List<SqlNode> rest = Util.skip(call.getOperandList()).stream().map(subtrees).toList();
      return rewrite(
          call.operand(0),
          inner ->
              outer.apply(
                  step.apply(
                      call.getOperator().createCall(at, RelNodes.concat(List.of(inner), rest)))));
    } else if (call.getOperandList().stream()
        .anyMatch(operand -> Marker.ANY.matches(operand) || Marker.ALL.matches(operand))) {
      throw Diagnostic.unsupported(
              "ANY or ALL after `" + call.getOperator().getName() + "` in this dialect")
          .toException();
    }
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    SqlLiteral distinct = call.getFunctionQuantifier();
    AtomicBoolean aggregates = new AtomicBoolean();
    SqlNode result =
        macros.expand(
            name.startsWith("_") ? "`" + name + "`" : name.replaceFirst("^NOT ", ""),
            call.getOperandList().stream().map(subtrees).toList(),
            at,
            (SqlCall part) -> {
              if (!AggregateCallRewriter.isAggregate(part.getOperator())) {
                return step.apply(part);
              }
              aggregates.set(true);
              return outer.apply(
                  step.apply(
                      distinct == null
                          ? part
                          : part.getOperator().createCall(distinct, at, part.getOperandList())));
            });
    if ((clauses != null || distinct != null) && !aggregates.get()) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, name + " is not an aggregate or a window function")
          .toException();
    }
    return name.startsWith("NOT ") ? SqlStdOperatorTable.NOT.createCall(at, result) : result;
  }

  /**
   * Converts a desugared call's conditions to booleans, and the results of CASE and SELECT to
   * values, in place.
   */
  void convertOperands(SqlCall call) {
    ConditionRewriter.replaceConditions(
        call,
        condition -> isPredicate(condition) ? condition : macros.convert("_CONDITION", condition));
    if (call instanceof SqlCase choice) {
      choice.getThenOperands().replaceAll(this::value);
      choice.setOperand(3, value(requireNonNull(choice.getElseOperand())));
    }
    // A SELECT with no position is one that Duroc built for a statement such as UPDATE.
    if (call instanceof SqlSelect select && select.getParserPosition().getLineNum() > 0) {
      select.getSelectList().replaceAll(this::result);
    }
  }

  private SqlNode value(SqlNode result) {
    boolean plain =
        result instanceof SqlLiteral literal && literal.getTypeName() != SqlTypeName.BOOLEAN;
    return plain ? result : macros.convert("_VALUE", result);
  }

  private SqlNode result(SqlNode item) {
    if (item instanceof SqlCall named && named.getKind() == SqlKind.AS) {
      named.setOperand(0, result(named.operand(0)));
      return named;
    }
    return item instanceof SqlIdentifier || item.isA(SqlKind.QUERY)
        ? item
        : macros.convert("_RESULT", item);
  }

  private static boolean isPredicate(SqlNode node) {
    return node.isA(SqlKind.COMPARISON)
        || node.isA(
            EnumSet.of(
                SqlKind.AND,
                SqlKind.OR,
                SqlKind.NOT,
                SqlKind.EXISTS,
                SqlKind.NOT_IN,
                SqlKind.BETWEEN,
                SqlKind.IS_NULL,
                SqlKind.IS_NOT_NULL,
                SqlKind.SOME,
                SqlKind.ALL));
  }
}
