package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AddPartitionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.AlterViewContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CascadeContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateHeaderContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateIndexContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateSchemaContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateTableAsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreateViewContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CreatedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropIfFoundContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropIndexContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.DropSchemaContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PigLoadContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PigScriptContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedNameContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.QualifiedNamesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RenameTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RepairTableContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SequenceOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UniqueIndexContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ViewDeclarationContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ViewHeaderContext;
import dev.duroc.sqlparser.tree.Alteration;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Header;
import dev.duroc.sqlparser.tree.SqlStatement.IfExists;
import dev.duroc.sqlparser.tree.TableName;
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
    DialectColumns.requireKnownCollations(table);
    if (create.tableBody().tableElement().isEmpty()) {
      throw nodes.unsupported("a table with no columns", create.tableBody());
    }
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
        name.ifNotExists() != null
            ? IfExists.KEEP
            : header.replace != null ? IfExists.REPLACE : IfExists.FAIL;
    return new Header(
        nodes.table(name.qualifiedName()),
        header.temporary != null || isTemporary(name.qualifiedName()),
        header.external != null,
        ifExists);
  }

  @Override
  public SqlStatement visitAlterDeclaration(AlterDeclarationContext declaration) {
    return visit(declaration.alterTable());
  }

  /** A declaration that has a collation is still read, so that its table can be. */
  @Override
  public SqlStatement visitCreateIndex(CreateIndexContext create) {
    for (IndexKeyContext key : create.uniqueIndex().indexBody().indexKeys().indexKey()) {
      List<SqlToken> words = Lists.transform(key.label(), NodeFactory::token);
      int collate = Iterables.indexOf(words, word -> word.is("COLLATE"));
      if (collate >= 0
          && Util.skip(words, collate).stream()
              .anyMatch(word -> word.unquoted().matches("(?i)nocase|rtrim|.*_ci(_.*)?"))) {
        throw Diagnostic.unsupported("this collation in a unique index")
            .at(nodes.span(key))
            .fix("declare it on the column, or index an expression such as `LOWER(name)`")
            .toException();
      }
    }
    return visit(create.uniqueIndex());
  }

  @Override
  public SqlStatement visitIndexDeclaration(IndexDeclarationContext declaration) {
    return visit(declaration.uniqueIndex());
  }

  @Override
  public SqlStatement visitUniqueIndex(UniqueIndexContext index) {
    return new ConstraintBuilder(nodes).index(index);
  }

  @Override
  public SqlStatement visitAlterTable(AlterTableContext alter) {
    List<Alteration> actions =
        alter.alterAction().stream()
            .flatMap(action -> new AlterationBuilder(nodes).visit(action).stream())
            .toList();
    return actions.isEmpty()
        ? new SqlStatement.Ignored()
        : new SqlStatement.AlterTable(
            nodes.table(alter.qualifiedName()),
            /* view= */ false,
            alter.ifExists() != null,
            actions);
  }

  @Override
  public SqlStatement visitAlterView(AlterViewContext alter) {
    return alter.label() == null
        ? new SqlStatement.Ignored()
        : new SqlStatement.AlterTable(
            nodes.table(alter.qualifiedName()),
            /* view= */ true,
            alter.ifExists() != null,
            List.of(new Alteration.RenameTo(new TableName(List.of(token(alter.label()))))));
  }

  @Override
  public SqlStatement visitAddPartition(AddPartitionContext add) {
    return new SqlStatement.AddPartition(
        nodes.table(add.qualifiedName()),
        add.ifNotExists() != null,
        new DmlBuilder(nodes).partition(add.partitionSpec()),
        add.quoted() == null ? null : token(add.quoted()));
  }

  @Override
  public SqlStatement visitRepairTable(RepairTableContext repair) {
    return new SqlStatement.RepairTable(nodes.table(repair.qualifiedName()));
  }

  @Override
  public SqlStatement visitRenameTable(RenameTableContext rename) {
    return new SqlStatement.AlterTable(
        nodes.table(rename.qualifiedName(0)),
        /* view= */ false,
        /* ifExists= */ false,
        List.of(
            new Alteration.RenameTo(new TableName(NodeFactory.parts(rename.qualifiedName(1))))));
  }

  /** A column that uses a sequence becomes a SERIAL, so the sequence itself need not be kept. */
  @Override
  public SqlStatement visitSequence(SequenceContext sequence) {
    List<SqlToken> words = Lists.transform(sequence.clauseToken(), NodeFactory::token);
    int cycle = Iterables.indexOf(words, word -> word.is("CYCLE"));
    if (cycle == 0 || (cycle > 0 && !words.get(cycle - 1).is("NO"))) {
      throw nodes.unsupported("a sequence that cycles", sequence);
    }
    Long next = sequence.restart == null ? null : Long.valueOf(1);
    for (SequenceOptionContext option : sequence.sequenceOption()) {
      if (token(option).is("RESTART") && !token(option.signedNumber()).is("-")) {
        next = AlterationBuilder.integer(token(option.stop));
      } else if (!option.signedNumber().getText().equals("1")) {
        throw Diagnostic.unsupported("a sequence that does not count 1, 2, 3")
            .at(nodes.span(option.signedNumber()))
            .fix("give the first row its number; later ones count on from the highest")
            .toException();
      }
    }
    return next == null
        ? new SqlStatement.Ignored()
        : new SqlStatement.RestartSequence(
            Lists.transform(NodeFactory.parts(sequence.qualifiedName()), SqlToken::unquoted),
            next,
            /* mustExist= */ true);
  }

  @Override
  public SqlStatement visitDrop(DropContext drop) {
    return new SqlStatement.Drop(
        token(drop.kind).is("VIEW"),
        drop.temporary != null,
        drop.ifExists() != null,
        names(drop.qualifiedNames()),
        cascades(drop.cascade()));
  }

  /** SQL Server's older way to write {@code DROP TABLE IF EXISTS}. */
  @Override
  public SqlStatement visitDropIfFound(DropIfFoundContext drop) {
    TableName table = nodes.table(drop.qualifiedName());
    String found =
        token(drop.found)
            .unquoted()
            .replaceAll("[\\[\\]]", "")
            .replaceFirst("(?i)^(tempdb\\.(dbo)?\\.|dbo\\.)", "");
    String dropped =
        NodeFactory.parts(drop.qualifiedName()).stream()
            .map(SqlToken::unquoted)
            .collect(joining("."));
    boolean isView = token(drop.kind).is("VIEW");
    if (!token(drop.function).is("OBJECT_ID")
        || !found.equalsIgnoreCase(dropped)
        || (drop.STRING().size() > 1
            && !drop.STRING(1).getText().matches(isView ? "(?i)N?'V'" : "(?i)N?'(U|TABLE)'"))) {
      throw nodes.unsupported(
          "an IF that tests anything but whether its DROP has something to drop", drop);
    }
    return new SqlStatement.Drop(
        isView, /* temporary= */ false, /* ifExists= */ true, List.of(table), /* cascade= */ false);
  }

  @Override
  public SqlStatement visitDropIndex(DropIndexContext drop) {
    return new SqlStatement.DropIndex(
        names(drop.qualifiedNames()),
        drop.qualifiedName() == null ? null : nodes.table(drop.qualifiedName()),
        drop.ifExists() != null,
        cascades(drop.cascade()));
  }

  /** The clauses after the name give an owner, an encoding or a collation, which have no effect. */
  @Override
  public SqlStatement visitCreateSchema(CreateSchemaContext create) {
    for (SqlToken word :
        Iterables.concat(
            List.of(token(create.label())),
            Lists.transform(create.clauseToken(), NodeFactory::token))) {
      if (word.is("LOCATION", "MANAGEDLOCATION", "CLONE", "FROM")
          || (word.is("TEMPLATE")
              && !word.equals(token(create.label()))
              && create.clauseToken().stream()
                  .noneMatch(other -> token(other).unquoted().matches("template[01]")))
          || (word.is("AUTHORIZATION") && word.equals(token(create.label())))) {
        throw Diagnostic.unsupported("`" + word.text() + "` in this statement")
            .at(word.span())
            .fix("give the schema just a name; it is the subfolder of that name")
            .toException();
      }
    }
    return new SqlStatement.CreateSchema(token(create.label()), create.ifNotExists() != null);
  }

  /** A database goes with its tables, unless Hive's RESTRICT says otherwise. */
  @Override
  public SqlStatement visitDropSchema(DropSchemaContext drop) {
    return new SqlStatement.DropSchema(
        drop.label().stream().map(NodeFactory::token).toList(),
        drop.ifExists() != null,
        drop.cascade() == null ? token(drop.kind).is("DATABASE") : cascades(drop.cascade()));
  }

  /** Whether a table is temporary by its name alone. */
  static boolean isTemporary(QualifiedNameContext name) {
    SqlToken last = token(name.stop);
    return last.span().dialect().has(Feature.HASH_MEANS_TEMPORARY)
        && last.unquoted().startsWith("#");
  }

  static boolean cascades(@Nullable CascadeContext clause) {
    return clause != null && clause.cascades != null;
  }

  private List<TableName> names(QualifiedNamesContext list) {
    return list.qualifiedName().stream().map(nodes::table).toList();
  }
}
