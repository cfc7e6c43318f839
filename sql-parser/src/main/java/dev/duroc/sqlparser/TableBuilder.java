package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnCollationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnConstraintContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnDefaultContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConstraintElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DefaultElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GeneratedColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IdentityColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NotNullContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OnUpdateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OtherColumnOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PartitionedByContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceOptionsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SerialColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SignedNumberContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableBodyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableElementContext;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Clause;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.TableSyntax.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the columns and constraints of a table. */
record TableBuilder(NodeFactory nodes) {
  TableSyntax table(TableBodyContext body) {
    List<Element> elements = elements(body.tableElement(), /* validated= */ true);
    DialectColumns.rowId(elements).ifPresent(elements::add);
    // As in Hive, a partition key that has a type is one more column.
    for (PartitionedByContext keys :
        Iterables.filter(body.tableOption(), PartitionedByContext.class)) {
      keys.partitionKey().stream()
          .filter(key -> key.dataType() != null)
          .forEach(
              key ->
                  elements.add(
                      new TableSyntax.Column(
                          token(key),
                          new TypeBuilder(nodes).type(key.dataType()),
                          null,
                          List.of(),
                          new Clause(nodes.span(key), Placement.LISTED))));
    }
    return new TableSyntax(
        nodes.span(body), elements, new TableOptionBuilder(nodes).options(body.tableOption()));
  }

  /** Builds elements. Unless {@code validated}, their constraints hold only for new rows. */
  List<Element> elements(List<TableElementContext> written, boolean validated) {
    List<Element> elements = new ArrayList<>();
    for (TableElementContext element : written) {
      if (element instanceof ConstraintElementContext constraint) {
        new ConstraintBuilder(nodes).listed(constraint, validated).ifPresent(elements::add);
      } else if (element instanceof DefaultElementContext value) {
        elements.add(
            new TableSyntax.ColumnDefault(
                token(value.label()),
                nodes.span(value.elementToken()),
                new Clause(nodes.span(value), Placement.LISTED)));
      } else {
        addColumn((ColumnElementContext) element, elements);
      }
    }
    return elements;
  }

  private void addColumn(ColumnElementContext column, List<Element> elements) {
    SqlToken name = token(column);
    if (name.is("LIKE") && column.columnOption().isEmpty()) {
      throw SqlSyntaxErrors.createTableLike(name);
    }
    List<SqlToken> others =
        column.columnOption().stream()
            .filter(
                option ->
                    option instanceof OtherColumnOptionContext other
                        && other.elementToken() != null)
            .map(NodeFactory::token)
            .toList();
    elements.add(
        new TableSyntax.Column(
            name,
            new TypeBuilder(nodes).columnType(column.columnType()),
            column.columnOption().stream()
                .filter(ColumnCollationContext.class::isInstance)
                .map(option -> TableSyntax.Text.of(token(option.stop)))
                .findFirst()
                .orElse(null),
            others,
            new Clause(nodes.span(column), Placement.LISTED)));
    column
        .columnOption()
        .forEach(option -> Optional.ofNullable(option(name, option)).ifPresent(elements::add));
  }

  private @Nullable Element option(SqlToken column, ColumnOptionContext option) {
    Clause clause = new Clause(nodes.span(option), Placement.INLINE);
    if (option instanceof NotNullContext) {
      return new TableSyntax.NotNull(column, clause);
    } else if (option instanceof ColumnConstraintContext constraint) {
      return new ConstraintBuilder(nodes).inline(column, constraint);
    } else if (option instanceof SerialColumnContext) {
      return new TableSyntax.Identity(column, null, null, clause);
    } else if (option instanceof IdentityColumnContext identity) {
      return identity(column, identity.seed, identity.step, identity.sequenceOptions(), clause);
    } else if (option instanceof OnUpdateContext value) {
      return new TableSyntax.OnUpdate(column, nodes.span(value.defaultValue()), clause);
    } else if (option instanceof ColumnDefaultContext value) {
      return new TableSyntax.ColumnDefault(column, nodes.span(value.defaultValue()), clause);
    }
    return option instanceof GeneratedColumnContext
        ? new TableSyntax.Generated(column, clause)
        : null;
  }

  /** Builds {@code IDENTITY(100, 1)} or {@code IDENTITY (START WITH 100)}. */
  Element identity(
      SqlToken column,
      @Nullable SignedNumberContext seed,
      @Nullable SignedNumberContext step,
      @Nullable SequenceOptionsContext options,
      Clause clause) {
    if (options != null) {
      for (SequenceOptionContext option : options.sequenceOption()) {
        seed = token(option).is("START") ? option.signedNumber() : seed;
        step = token(option).is("INCREMENT") ? option.signedNumber() : step;
      }
    }
    SignedNumberContext other =
        step != null && !step.getText().equals("1")
            ? step
            : seed != null && token(seed).is("-") ? seed : null;
    return new TableSyntax.Identity(
        column,
        seed == null ? null : Longs.tryParse(seed.getText()),
        other == null ? null : nodes.span(other),
        clause);
  }
}
