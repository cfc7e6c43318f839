package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static java.util.Objects.requireNonNull;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterNothingContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateHeaderContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateTableAsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateViewContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreatedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropDatabaseContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.MakeSerialContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PigLoadContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PigScriptContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ViewDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ViewHeaderContext;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Header;
import dev.duroc.sqlparser.tree.SqlStatement.IfExists;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.ViewDefinition;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds CREATE, ALTER and DROP. */
final class DdlBuilder extends SqlBaseBaseVisitor<SqlStatement> {
  private final NodeFactory nodes;
  private final TableBuilder tables;

  DdlBuilder(NodeFactory nodes) {
    this.nodes = nodes;
    this.tables = new TableBuilder(nodes);
  }

  @Override
  public SqlStatement visitTableDeclaration(TableDeclarationContext create) {
    return new SqlStatement.CreateTable(
        header(create.createHeader(), create.createdName()), tables.table(create.tableBody()));
  }

  @Override
  public SqlStatement visitCreateTable(CreateTableContext create) {
    Header header = header(create.createHeader(), create.createdName());
    TableSyntax table = tables.table(create.tableBody());
    PigLoadContext load = create.pigLoad();
    if (create.query() != null) {
      throw Diagnostic.unsupported("CREATE TABLE with both types and a query")
          .at(token(create.as == null ? create.query().start : create.as).span())
          .fix("end the statement before this, and fill the table with INSERT")
          .toException();
    }
    return load == null
        ? new SqlStatement.CreateTable(header, table)
        : new SqlStatement.CreateTableLoad(
            header,
            table,
            token(load.path),
            load.qualifiedName() == null ? null : nodes.span(load.qualifiedName()),
            load.arguments.stream().map(NodeFactory::token).toList());
  }

  @Override
  public SqlStatement visitCreateTableAs(CreateTableAsContext create) {
    List<TableOptionContext> options = create.tableOption();
    return new SqlStatement.CreateTableAs(
        header(create.createHeader(), create.createdName()),
        NodeFactory.names(create.nameList()),
        options.isEmpty()
            ? ""
            : " " + nodes.span(options.get(0)).to(nodes.span(Util.last(options))).text(),
        nodes.parsedQuery(create.query()));
  }

  @Override
  public SqlStatement visitViewDeclaration(ViewDeclarationContext create) {
    return view(
        create,
        header(create.createHeader(), create.createdName()),
        create.viewHeader(),
        create.unparsed());
  }

  @Override
  public SqlStatement visitCreateView(CreateViewContext create) {
    if (create.query() != null) {
      nodes.parsedQuery(create.query());
    }
    return view(
        create,
        header(create.createHeader(), create.createdName()),
        create.viewHeader(),
        create.query());
  }

  private SqlStatement view(
      ParserRuleContext create,
      Header header,
      ViewHeaderContext first,
      @Nullable ParserRuleContext query) {
    SqlToken script =
        query == null ? token(create.getRuleContext(PigScriptContext.class, 0).stop) : null;
    Span definition = query == null ? requireNonNull(script).span() : nodes.span(query);
    List<String> columns =
        NodeFactory.names(first.nameList()).stream().map(SqlToken::unquoted).toList();
    return new SqlStatement.CreateView(
        header,
        new ViewDefinition(
            header.name(), columns, token(first).span().to(definition), definition, script));
  }

  private Header header(CreateHeaderContext header, CreatedNameContext name) {
    IfExists ifExists =
        name.ifNotExists != null
            ? IfExists.KEEP
            : header.replace != null ? IfExists.REPLACE : IfExists.FAIL;
    return new Header(
        nodes.table(name.qualifiedName()),
        header.temporary != null,
        header.external != null,
        ifExists);
  }

  @Override
  public SqlStatement visitAlterDeclaration(AlterDeclarationContext alter) {
    return new SqlStatement.AlterTable(
        nodes.table(alter.qualifiedName()), tables.alteration(alter.alterAction()));
  }

  @Override
  public SqlStatement visitAlterTable(AlterTableContext alter) {
    SqlToken table = nodes.table(alter.qualifiedName());
    if (alter.alterAction() instanceof MakeSerialContext serial) {
      serial
          .sequenceOptions()
          .forEach(options -> options.sequenceOption().forEach(this::requireOne));
    }
    return alter.alterAction() instanceof AlterNothingContext
        ? new SqlStatement.Ignored()
        : new SqlStatement.AlterTable(table, tables.alteration(alter.alterAction()));
  }

  /** A column that uses a sequence becomes a SERIAL, so the sequence itself need not be kept. */
  @Override
  public SqlStatement visitSequence(SequenceContext sequence) {
    sequence.sequenceOption().forEach(this::requireOne);
    return new SqlStatement.Ignored();
  }

  private void requireOne(SequenceOptionContext option) {
    if (!option.signedNumber().getText().equals("1")) {
      throw Diagnostic.unsupported("a sequence that does not count 1, 2, 3")
          .at(nodes.span(option.signedNumber()))
          .fix("give the first row its number; later ones count on from the highest")
          .toException();
    }
  }

  @Override
  public SqlStatement visitDrop(DropContext drop) {
    return new SqlStatement.Drop(
        token(drop.kind).is("VIEW"),
        drop.ifExists() != null,
        drop.tableList().qualifiedName().stream().map(nodes::table).toList());
  }

  @Override
  public SqlStatement visitDropDatabase(DropDatabaseContext drop) {
    return new SqlStatement.DropDatabase(token(drop.label()), drop.ifExists() != null);
  }
}
