package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AddContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterActionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterNothingContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ChangeColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnActionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropConstraintContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.MakeSerialContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ModificationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ModifyColumnContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.NextSerialContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RenamePartContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RenameToContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RestartSerialContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RetypeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetDefaultContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetNullabilityContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetTypeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SwitchTriggersContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ValidateConstraintContext;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Clause;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.TableSyntax.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Builds the actions of ALTER TABLE. MySQL's MODIFY is several, and some actions are none. */
final class AlterationBuilder extends SqlBaseBaseVisitor<List<Alteration>> {
  private final NodeFactory nodes;
  private final TableBuilder tables;

  AlterationBuilder(NodeFactory nodes) {
    this.nodes = nodes;
    this.tables = new TableBuilder(nodes);
  }

  @Override
  public List<Alteration> visitAdd(AddContext add) {
    List<Element> elements =
        tables.elements(add.tableElement(), /* validated= */ add.unchecked == null);
    requireSupported(elements, add);
    return List.of(
        new Alteration.Add(
            new TableSyntax(nodes.span(add), elements, List.of()), add.ifNotExists() != null));
  }

  @Override
  public List<Alteration> visitAlterColumn(AlterColumnContext alter) {
    SqlToken column = token(alter.label());
    Clause clause = new Clause(nodes.span(alter), Placement.LISTED);
    ColumnActionContext action = alter.columnAction();
    if (action instanceof MakeSerialContext serial) {
      return List.of(
          add(
              alter,
              List.of(
                  tables.identity(
                      column,
                      null,
                      null,
                      Iterables.getFirst(serial.sequenceOptions(), null),
                      clause))));
    } else if (action instanceof SetDefaultContext value) {
      return List.of(
          add(
              alter,
              List.of(
                  new TableSyntax.ColumnDefault(
                      column, nodes.span(value.defaultValue()), clause))));
    } else if (action instanceof SetNullabilityContext nullability) {
      return List.of(
          token(nullability.verb).is("SET")
              ? add(alter, List.of(new TableSyntax.NotNull(column, clause)))
              : new Alteration.DropNotNull(column, /* implied= */ false));
    } else if (action instanceof SetTypeContext type) {
      return List.of(
          new Alteration.SetType(
              column,
              new TypeBuilder(nodes).type(type.dataType()),
              type.expression() == null ? null : nodes.parsedExpression(type.expression())));
    } else if (action instanceof RetypeContext retype) {
      // SQL Server's form, in which a column is nullable unless it is said not to be.
      return List.of(
          new Alteration.SetType(column, new TypeBuilder(nodes).type(retype.dataType()), null),
          nullability(alter, column, retype.not != null, /* implied= */ true));
    } else if (action instanceof RestartSerialContext restart) {
      return List.of(
          new Alteration.Restart(
              column, restart.NUMBER() == null ? null : integer(token(restart.stop))));
    }
    return List.of(new Alteration.DropDefault(column));
  }

  private Alteration nullability(
      AlterActionContext action, SqlToken column, boolean required, boolean implied) {
    List<Element> notNull =
        List.of(new TableSyntax.NotNull(column, new Clause(nodes.span(action), Placement.LISTED)));
    return required
        ? new Alteration.Redeclare(column, notNull)
        : new Alteration.DropNotNull(column, implied);
  }

  @Override
  public List<Alteration> visitModifyColumn(ModifyColumnContext modify) {
    return modify.modification().stream().flatMap(each -> modify(modify, each).stream()).toList();
  }

  private List<Alteration> modify(ModifyColumnContext action, ModificationContext change) {
    if (change.tableElement() != null) {
      return redeclare(action, change.tableElement());
    }
    SqlToken column = token(change.label());
    return List.of(
        change.defaultValue() == null
            ? nullability(action, column, change.not != null, /* implied= */ false)
            : new Alteration.Redeclare(
                column,
                List.of(
                    new TableSyntax.ColumnDefault(
                        column,
                        nodes.span(change.defaultValue()),
                        new Clause(nodes.span(change), Placement.LISTED)))));
  }

  @Override
  public List<Alteration> visitChangeColumn(ChangeColumnContext change) {
    SqlToken old = token(change.label());
    SqlToken name = token(change.tableElement());
    return Stream.concat(
            old.unquoted().equals(name.unquoted())
                ? Stream.empty()
                : Stream.of(new Alteration.RenameColumn(old, name)),
            redeclare(change, change.tableElement()).stream())
        .toList();
  }

  /** Declares a column anew, and keeps its keys. */
  private List<Alteration> redeclare(AlterActionContext action, TableElementContext written) {
    List<Element> elements = tables.elements(List.of(written), /* validated= */ true);
    if (!(Iterables.getFirst(elements, null) instanceof TableSyntax.Column column)) {
      throw SqlSyntaxErrors.expected("a column", token(written));
    }
    requireSupported(elements, action);
    List<Alteration> actions = new ArrayList<>();
    boolean whole = !nodes.dialect().has(Feature.PARTIAL_MODIFY);
    if (whole) {
      actions.add(new Alteration.DropDefault(column.name()));
    }
    if (whole || column.otherTokens().stream().anyMatch(word -> word.is("NULL"))) {
      actions.add(new Alteration.DropNotNull(column.name(), /* implied= */ true));
    }
    actions.add(new Alteration.SetType(column.name(), column.type(), null));
    actions.add(new Alteration.Redeclare(column.name(), elements.subList(1, elements.size())));
    return actions;
  }

  /**
   * What a released {@code schema.sql} holds must still be read, so only a statement is checked.
   */
  private void requireSupported(List<Element> elements, AlterActionContext action) {
    if (!(action.getParent().getParent() instanceof AlterDeclarationContext)) {
      DialectColumns.requireNoPosition(elements);
      DialectColumns.requireDefaultCollation(elements);
    }
  }

  @Override
  public List<Alteration> visitDropConstraint(DropConstraintContext drop) {
    return List.of(
        new Alteration.DropConstraint(
            drop.label() == null ? null : token(drop.label()),
            drop.ifExists() != null,
            DdlBuilder.cascades(drop.cascade())));
  }

  /** Only a unique index is kept, so any other counts as dropped. */
  @Override
  public List<Alteration> visitDropKey(DropKeyContext drop) {
    if (token(drop.label()).is("CASCADE", "RESTRICT")) {
      throw NodeFactory.error(
          "this could be an index or a column", nodes.span(drop), "write DROP COLUMN");
    }
    return List.of(
        new Alteration.DropConstraint(
            token(drop.label()), /* ifExists= */ true, /* cascade= */ false));
  }

  @Override
  public List<Alteration> visitDropColumn(DropColumnContext drop) {
    return List.of(
        new Alteration.DropColumn(
            token(drop.label()), drop.ifExists() != null, DdlBuilder.cascades(drop.cascade())));
  }

  @Override
  public List<Alteration> visitRenameTo(RenameToContext rename) {
    return List.of(
        new Alteration.RenameTo(new TableName(NodeFactory.parts(rename.qualifiedName()))));
  }

  @Override
  public List<Alteration> visitRenamePart(RenamePartContext rename) {
    SqlToken old = token(rename.label(0));
    SqlToken name = token(rename.label(1));
    return List.of(
        rename.constraint == null
            ? new Alteration.RenameColumn(old, name)
            : new Alteration.RenameConstraint(old, name));
  }

  @Override
  public List<Alteration> visitValidateConstraint(ValidateConstraintContext validate) {
    return List.of(new Alteration.Validate(token(validate.label())));
  }

  @Override
  public List<Alteration> visitNextSerial(NextSerialContext next) {
    return List.of(new Alteration.Restart(null, integer(token(next.stop))));
  }

  @Override
  public List<Alteration> visitSwitchTriggers(SwitchTriggersContext triggers) {
    return List.of(new Alteration.SwitchForeignKeys(token(triggers).is("ENABLE")));
  }

  @Override
  public List<Alteration> visitAlterNothing(AlterNothingContext nothing) {
    return List.of();
  }

  private Alteration add(AlterActionContext action, List<Element> elements) {
    return new Alteration.Add(
        new TableSyntax(nodes.span(action), elements, List.of()), /* ifNotExists= */ false);
  }

  static long integer(SqlToken number) {
    Long value = Longs.tryParse(number.text());
    if (value == null) {
      throw SqlSyntaxErrors.expected("an integer", number);
    }
    return value;
  }
}
