package dev.duroc.database.ddl;

import com.google.common.collect.Iterables;
import dev.duroc.catalog.Table;
import dev.duroc.catalog.TableDefinition;
import dev.duroc.database.store.RowEncoder;
import dev.duroc.database.store.StatementContext;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sqlparser.SqlParser;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.SqlTrees;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ValuesItem;
import dev.duroc.sqltype.SqlType;
import dev.duroc.sqltype.SqlTypes;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;

/** Checks the DEFAULTs that a statement declares, without evaluating them. */
record DefaultValidator(StatementContext context) {
  /** pg_dump qualifies the functions of users and of extensions, which Duroc cannot know. */
  private static final Pattern USERS_FUNCTION =
      Pattern.compile("(?i)[\\w\"]\\.[\\w\"]+\\(|\\bnextval\\(");

  /**
   * Fails for a DEFAULT that PostgreSQL rejects. One that only Duroc lacks fails when it is used.
   */
  void validate(TableDefinition table, TableSyntax declared) {
    RowEncoder encoder = new RowEncoder(table, context.clock());
    for (TableSyntax.ColumnDefault each :
        Iterables.filter(declared.elements(), TableSyntax.ColumnDefault.class)) {
      int position = encoder.position(each.column().unquoted(), each.column().span());
      ValuesItem value = SqlParser.value(each.value());
      try {
        if (value instanceof ValuesItem.Literal literal) {
          validate(literal, table.columns().get(position), encoder);
        } else if (value instanceof ValuesItem.Computed computed) {
          plan(computed.expression())
              .ifPresent(
                  plan ->
                      encoder.assigner(
                          position, plan.getRowType().getFieldList().get(0).getType()));
        }
      } catch (DurocException e) {
        throw e.orAt(each.value());
      }
    }
  }

  /** As in PostgreSQL, the column's length and range apply only when the value is used. */
  private void validate(ValuesItem.Literal literal, Table.Column column, RowEncoder encoder) {
    SqlType type = SqlTypes.of(literal.type());
    encoder.requireAssignable(column.position(), type);
    SqlType scalar = column.type().scalar();
    if (literal.value() instanceof String text
        && (scalar == null || scalar.parse(text, context.clock().zone()) == null)) {
      encoder.encode(column.position(), text, type);
    }
  }

  private Optional<RelNode> plan(ParsedSql expression) {
    if (!expression.tables().isEmpty()) {
      throw Diagnostic.unsupported("a subquery in a DEFAULT").toException();
    }
    RelNode plan;
    try {
      plan =
          context
              .expressionPlanner()
              .prepare(
                  new ParsedSql(
                      expression.span(),
                      expression.index(),
                      () -> SqlTrees.select(List.of(expression.newTree()), null, null)))
              .requireBound()
              .plan();
    } catch (DurocException e) {
      ErrorCode code = e.diagnostic().code();
      if (code == ErrorCode.UNKNOWN_FIELD) {
        throw Diagnostic.unsupported("a column in a DEFAULT")
            .at(e.diagnostic().span())
            .fix("if it is text, put it in single quotes")
            .toException();
      } else if (code == ErrorCode.UNSUPPORTED
          || USERS_FUNCTION.matcher(expression.span().text()).find()) {
        return Optional.empty();
      }
      throw e;
    }
    if (plan instanceof Aggregate
        || plan.getInputs().stream().anyMatch(Aggregate.class::isInstance)) {
      throw Diagnostic.error(ErrorCode.GROUPING, "a DEFAULT cannot have an aggregate")
          .toException();
    }
    return Optional.of(plan);
  }
}
