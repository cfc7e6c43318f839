package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import com.google.common.primitives.Longs;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AddContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterActionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnDefaultContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConstraintElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ForeignKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.GeneratedColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IdentityColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.KeyColumnsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.MakeSerialContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NotNullContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.OtherColumnOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PrimaryKeyColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PrimaryKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ReferencesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ReferencingColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SerialColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SignedNumberContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableBodyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableConstraintContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UniqueColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UniqueKeyContext;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the columns and constraints of a table. */
record TableBuilder(NodeFactory nodes) {
  TableSyntax table(TableBodyContext body) {
    return new TableSyntax(
        nodes.span(body),
        elements(body.tableElement()),
        new TableOptionBuilder(nodes).options(body.tableOption()));
  }

  TableSyntax alteration(AlterActionContext action) {
    List<Element> elements = new ArrayList<>();
    if (action instanceof AddContext add) {
      add.addition().forEach(addition -> elements.addAll(elements(addition.tableElement())));
    } else if (action instanceof MakeSerialContext serial) {
      elements.add(new TableSyntax.Identity(token(serial.label()), null, null));
    }
    return new TableSyntax(nodes.span(action), elements, List.of());
  }

  private List<Element> elements(List<TableElementContext> written) {
    List<Element> elements = new ArrayList<>();
    for (TableElementContext element : written) {
      if (element instanceof ConstraintElementContext constraint) {
        constraint(constraint.tableConstraint()).ifPresent(elements::add);
      } else {
        addColumn((ColumnElementContext) element, elements);
      }
    }
    return elements;
  }

  private Optional<Element> constraint(TableConstraintContext constraint) {
    KeyColumnsContext key = constraint.getRuleContext(KeyColumnsContext.class, 0);
    if (constraint instanceof ForeignKeyContext foreign) {
      return Optional.of(foreignKey(columns(key), foreign.references()));
    } else if (constraint instanceof IndexContext
        && columns(key).stream().allMatch("MAX"::equalsIgnoreCase)) {
      throw NodeFactory.error(
          "this could be an index or a column",
          nodes.span(constraint),
          "put the column's name in double quotes");
    }
    return constraint instanceof PrimaryKeyContext || constraint instanceof UniqueKeyContext
        ? Optional.of(new TableSyntax.Key(constraint instanceof PrimaryKeyContext, columns(key)))
        : Optional.empty();
  }

  private static List<String> columns(KeyColumnsContext key) {
    return key.columns.stream().map(column -> token(column).unquoted()).toList();
  }

  private static Element foreignKey(List<String> columns, ReferencesContext target) {
    return new TableSyntax.ForeignKey(
        columns,
        token(target.qualifiedName().stop).unquoted(),
        NodeFactory.names(target.nameList()).stream().map(SqlToken::unquoted).toList());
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
        new TableSyntax.Column(name, new TypeBuilder(nodes).type(column.dataType()), others));
    column
        .columnOption()
        .forEach(option -> Optional.ofNullable(option(name, option)).ifPresent(elements::add));
  }

  private @Nullable Element option(SqlToken column, ColumnOptionContext option) {
    if (option instanceof NotNullContext) {
      return new TableSyntax.NotNull(column);
    } else if (option instanceof PrimaryKeyColumnContext || option instanceof UniqueColumnContext) {
      return new TableSyntax.Key(
          option instanceof PrimaryKeyColumnContext, List.of(column.unquoted()));
    } else if (option instanceof ReferencingColumnContext foreign) {
      return foreignKey(List.of(column.unquoted()), foreign.references());
    } else if (option instanceof SerialColumnContext) {
      return new TableSyntax.Identity(column, null, null);
    } else if (option instanceof IdentityColumnContext identity) {
      return identity(column, identity);
    } else if (option instanceof ColumnDefaultContext value) {
      return new TableSyntax.ColumnDefault(column, nodes.span(value.defaultValue()));
    }
    return option instanceof GeneratedColumnContext ? new TableSyntax.Generated(column) : null;
  }

  /** Builds {@code IDENTITY(100, 1)} or {@code IDENTITY (START WITH 100)}. */
  private Element identity(SqlToken column, IdentityColumnContext identity) {
    SignedNumberContext seed = identity.seed;
    SignedNumberContext step = identity.step;
    if (identity.sequenceOptions() != null) {
      for (SequenceOptionContext option : identity.sequenceOptions().sequenceOption()) {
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
        other == null ? null : nodes.span(other));
  }
}
