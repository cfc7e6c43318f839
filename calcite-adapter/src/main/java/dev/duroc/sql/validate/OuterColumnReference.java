package dev.duroc.sql.validate;

import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.sqlparser.tree.ParsedSql;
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
 * A correlated reference from an aggregate query to a column of an enclosing query. The column is
 * constant there, but Calcite would require it to be grouped, so it is wrapped in a call with no
 * operands.
 */
public final class OuterColumnReference extends SqlSpecialOperator {
  private final SqlIdentifier column;

  private OuterColumnReference(SqlIdentifier column) {
    super("OUTER " + column, SqlKind.OTHER);
    this.column = column;
  }

  /** The column that a node wraps, if it is such a reference. */
  public static Optional<SqlIdentifier> unwrap(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof OuterColumnReference outer
        ? Optional.of(outer.column)
        : Optional.empty();
  }

  /** Whether a column comes from the SELECT's own FROM clause. */
  public static boolean isLocal(SqlIdentifier column, SelectScope select) {
    return select.getChildren().contains(select.fullyQualify(column).namespace);
  }

  /** Wraps the outer columns in a SELECT's select list, GROUP BY, HAVING and ORDER BY. */
  static void wrapOuterColumns(SqlSelect select, SelectScope scope, ParsedSql parsed) {
    OuterColumnWrapper wrapper = new OuterColumnWrapper(scope, parsed);
    select.getSelectList().replaceAll(wrapper::item);
    Stream.of(select.getGroup(), select.getOrderList())
        .filter(Objects::nonNull)
        .forEach(keys -> keys.replaceAll(wrapper::apply));
    Optional.ofNullable(select.getHaving())
        .ifPresent(having -> select.setHaving(wrapper.apply(having)));
  }

  /**
   * Refuses an aggregate in WHERE, or a GROUPING in the select list, that belongs to an enclosing
   * query because it reads only that query's columns.
   */
  static void refuseOuterAggregates(SqlSelect select, SelectScope scope, ParsedSql parsed) {
    SqlShuttle checker =
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlCall call) {
            if (OperatorTable.isAggregate(call.getOperator())) {
              new OuterColumnWrapper(scope, parsed).apply(call);
            } else if (!call.isA(SqlKind.QUERY) && call.getKind() != SqlKind.OVER) {
              super.visit(call);
            }
            return call;
          }
        };
    select.getSelectList().accept(checker);
    Optional.ofNullable(select.getWhere()).ifPresent(where -> where.accept(checker));
  }

  private static final class OuterColumnWrapper extends SqlShuttle {
    private final SelectScope scope;
    private final ParsedSql parsed;
    private int localColumns;
    private int outerColumns;

    OuterColumnWrapper(SelectScope scope, ParsedSql parsed) {
      this.scope = scope;
      this.parsed = parsed;
    }

    SqlNode apply(SqlNode expression) {
      return requireNonNull(expression.accept(this));
    }

    SqlNode item(SqlNode item) {
      SqlNode wrapped = apply(item);
      return item instanceof SqlIdentifier name && !wrapped.equals(item)
          ? SqlValidatorUtil.addAlias(wrapped, Util.last(name.names))
          : wrapped;
    }

    @Override
    public SqlNode visit(SqlIdentifier name) {
      if (!isOuter(name)) {
        localColumns += name.isStar() && name.names.size() == 1 ? 0 : 1;
        return name;
      }
      outerColumns++;
      return new OuterColumnReference(scope.fullyQualify(name).identifier)
          .createCall(name.getParserPosition());
    }

    /** Counts the names in a subquery that could be columns of this query or of an outer one. */
    private void countColumnsIn(SqlCall subquery) {
      subquery.accept(
          new SqlShuttle() {
            @Override
            public SqlNode visit(SqlIdentifier name) {
              try {
                boolean local = !name.isStar() && isLocal(name, scope);
                localColumns += local ? 1 : 0;
                outerColumns += !local && name.names.size() == 2 && !name.isStar() ? 1 : 0;
              } catch (CalciteContextException ownColumn) {
                // The subquery resolves it.
              }
              return name;
            }
          });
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
        return !name.isStar() && !alias && !isLocal(name, scope);
      } catch (CalciteContextException unresolved) {
        return false;
      }
    }

    @Override
    public @Nullable SqlNode visit(SqlCall call) {
      if (call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.SCALAR_QUERY) {
        countColumnsIn(call);
        return call;
      } else if (call.getKind() == SqlKind.AS) {
        call.setOperand(0, apply(call.operand(0)));
        return call;
      }
      int localBefore = localColumns;
      int outer = outerColumns;
      SqlNode wrapped = super.visit(call);
      if (localBefore == localColumns
          && outer < outerColumns
          && (call.getKind() == SqlKind.FILTER || OperatorTable.isAggregate(call.getOperator()))) {
        throw Diagnostic.unsupported("a subquery's aggregate over only the outer query's columns")
            .at(parsed.span(call))
            .fix("compute it in the outer query, in a WITH")
            .toException();
      }
      return wrapped;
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
