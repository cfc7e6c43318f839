package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sql.parse.QueryText;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A column of an enclosing query, where an aggregating one reads it. There it is a constant, but
 * Calcite would ask for it to be grouped, so it is hidden in a call with no operands.
 */
public final class OuterColumnReference extends SqlSpecialOperator {
  private final SqlIdentifier column;

  private OuterColumnReference(SqlIdentifier column) {
    super("OUTER " + column, SqlKind.OTHER);
    this.column = column;
  }

  /** The column that a node hides, if it hides one. */
  public static Optional<SqlIdentifier> in(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof OuterColumnReference outer
        ? Optional.of(outer.column)
        : Optional.empty();
  }

  /** Whether a column is one of those that the FROM clause of a SELECT gives. */
  public static boolean isOwn(SqlIdentifier column, SelectScope select) {
    return select.getChildren().contains(select.fullyQualify(column).namespace);
  }

  /** Hides the outer columns in the clauses of a SELECT that come after its grouping. */
  static void hideIn(SqlSelect select, SelectScope scope, QueryText text) {
    Hiding hiding = new Hiding(scope, text);
    select.getSelectList().replaceAll(hiding::item);
    Stream.of(select.getGroup(), select.getOrderList())
        .filter(Objects::nonNull)
        .forEach(keys -> keys.replaceAll(hiding::apply));
    Optional.ofNullable(select.getHaving())
        .ifPresent(having -> select.setHaving(hiding.apply(having)));
  }

  private static final class Hiding extends SqlShuttle {
    private final SelectScope scope;
    private final QueryText text;
    private int ownColumns;
    private int outerColumns;

    Hiding(SelectScope scope, QueryText text) {
      this.scope = scope;
      this.text = text;
    }

    SqlNode apply(SqlNode expression) {
      return requireNonNull(expression.accept(this));
    }

    SqlNode item(SqlNode item) {
      SqlNode hidden = apply(item);
      return item instanceof SqlIdentifier name && !hidden.equals(item)
          ? SqlValidatorUtil.addAlias(hidden, Util.last(name.names))
          : hidden;
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
      if (!isOuter(name)) {
        ownColumns++;
        return name;
      }
      outerColumns++;
      return new OuterColumnReference(scope.fullyQualify(name).identifier)
          .createCall(name.getParserPosition());
    }

    private boolean isOuter(SqlIdentifier name) {
      boolean alias =
          name.isSimple()
              && scope.getNode().getSelectList().stream()
                  .anyMatch(
                      item ->
                          item.getKind() == SqlKind.AS
                              && name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)));
      try {
        return !name.isStar() && !alias && !isOwn(name, scope);
      } catch (CalciteContextException notOneColumn) {
        return false;
      }
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
      if (call.isA(SqlKind.QUERY)) {
        return call;
      } else if (call.getKind() == SqlKind.AS) {
        call.setOperand(0, apply(call.operand(0)));
        return call;
      }
      int own = ownColumns;
      int outer = outerColumns;
      SqlNode hidden = super.visit(call);
      if (own == ownColumns
          && outer < outerColumns
          && OperatorTable.isAggregate(call.getOperator())) {
        throw Diagnostic.unsupported(
                "an aggregate, in a subquery, of the outer query's columns alone")
            .at(text.span(call))
            .fix("work it out in the outer query, in a WITH")
            .toException();
      }
      return hidden;
    }
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return validator.deriveType(scope, column);
  }

  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return SqlOperandCountRanges.of(0);
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    column.unparse(writer, leftPrecedence, rightPrecedence);
  }
}
