package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.grammar.SqlBaseParser.CheckContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ColumnConstraintContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConstraintElementContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ConstraintOptionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ForeignKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexBodyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexKeysContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.IndexPredicateContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.KeyColumnsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.PrimaryKeyContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ReferencesContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableCheckContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TableConstraintContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.UniqueIndexContext;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.TableName;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Attributes;
import dev.duroc.sqlparser.tree.TableSyntax.Clause;
import dev.duroc.sqlparser.tree.TableSyntax.Element;
import dev.duroc.sqlparser.tree.TableSyntax.KeyPart;
import dev.duroc.sqlparser.tree.TableSyntax.Placement;
import dev.duroc.sqlparser.tree.TableSyntax.ReferentialAction;
import dev.duroc.sqlparser.tree.TableSyntax.Timing;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds keys, foreign keys, CHECKs and unique indexes. */
record ConstraintBuilder(NodeFactory nodes) {
  /** Builds a constraint in a table's list. MySQL's plain index is none. */
  Optional<Element> listed(ConstraintElementContext element, boolean validated) {
    TableConstraintContext rule = element.tableConstraint();
    KeyColumnsContext key = rule.getRuleContext(KeyColumnsContext.class, 0);
    List<SqlToken> columns =
        key == null ? List.of() : key.columns.stream().map(NodeFactory::token).toList();
    List<SqlToken> words =
        key == null
            ? List.of()
            : key.label().stream()
                .limit(key.label().size() - columns.size())
                .map(NodeFactory::token)
                .toList();
    SqlToken name =
        element.constraintName() != null
            ? token(element.constraintName().stop)
            : rule instanceof PrimaryKeyContext ? null : nameAmong(words);
    List<ConstraintOptionContext> options = element.constraintOption();
    Attributes attributes =
        attributes(new Clause(nodes.span(element), Placement.LISTED), name, options, validated);
    if (rule instanceof TableCheckContext check) {
      return Optional.of(check(attributes, check.check()));
    } else if (rule instanceof ForeignKeyContext foreign) {
      return Optional.of(foreignKey(attributes, columns, foreign.references(), options));
    } else if (rule instanceof IndexContext) {
      if (columns.stream().allMatch(column -> column.is("MAX"))) {
        throw NodeFactory.error(
            "this could be an index or a column",
            nodes.span(rule),
            "put the column's name in double quotes");
      }
      return Optional.empty();
    }
    return Optional.of(
        new TableSyntax.Key(
            attributes,
            rule instanceof PrimaryKeyContext,
            columns.stream().map(KeyPart::of).toList(),
            null,
            words.stream().noneMatch(word -> word.is("NOT"))));
  }

  /** Builds a constraint that follows a column's type. */
  Element inline(SqlToken column, ColumnConstraintContext rule) {
    List<ConstraintOptionContext> options = rule.constraintOption();
    SqlToken name = rule.constraintName() == null ? null : token(rule.constraintName().stop);
    Attributes attributes =
        attributes(
            new Clause(nodes.span(rule), Placement.INLINE), name, options, /* validated= */ true);
    if (rule.check() != null) {
      return check(attributes, rule.check());
    } else if (rule.references() != null) {
      return foreignKey(attributes, List.of(column), rule.references(), options);
    }
    boolean primary = token(rule.getChild(TerminalNode.class, 0)).is("PRIMARY");
    return new TableSyntax.Key(
        attributes, primary, List.of(KeyPart.of(column)), null, !has(options, "NULLSNOTDISTINCT"));
  }

  SqlStatement.CreateIndex index(UniqueIndexContext index) {
    IndexBodyContext body = index.indexBody();
    Span predicate = predicate(body.indexPredicate());
    Attributes attributes =
        attributes(
            new Clause(nodes.span(index), Placement.INDEX),
            index.name == null ? null : token(index.name.stop),
            List.of(),
            /* validated= */ true);
    return new SqlStatement.CreateIndex(
        nodes.table(index.indexed),
        index.ifNotExists() != null,
        new TableSyntax.Key(
            attributes,
            /* primary= */ false,
            parts(body.indexKeys()),
            predicate,
            !has(body.constraintOption(), "NULLSNOTDISTINCT")),
        nodes.span(body));
  }

  /** The text that follows WHERE. */
  @Nullable Span predicate(@Nullable IndexPredicateContext where) {
    return where == null
        ? null
        : nodes.span(where).source().span(token(where).span().end(), nodes.span(where).end());
  }

  List<KeyPart> parts(IndexKeysContext keys) {
    return keys.indexKey().stream()
        .map(
            key ->
                key.column != null
                    ? KeyPart.of(token(key))
                    : new KeyPart(null, token(key).span().to(nodes.span(key.parenthesized()))))
        .toList();
  }

  /** Finds the name in MySQL's {@code UNIQUE KEY name (column)}. */
  private static @Nullable SqlToken nameAmong(List<SqlToken> words) {
    return words.stream()
        .takeWhile(word -> !word.is("USING", "NULLS"))
        .filter(word -> !word.is("KEY", "INDEX", "CLUSTERED", "NONCLUSTERED"))
        .findFirst()
        .orElse(null);
  }

  private Element check(Attributes attributes, CheckContext check) {
    return new TableSyntax.Check(attributes, nodes.span(check.parenthesized()));
  }

  private Element foreignKey(
      Attributes attributes,
      List<SqlToken> columns,
      ReferencesContext target,
      List<ConstraintOptionContext> options) {
    Span unsupported =
        options.stream()
            .filter(
                option ->
                    is(option, "MATCHPARTIAL")
                        || (option.event != null && option.referentialAction().nameList() != null))
            .map(nodes::span)
            .findFirst()
            .orElse(null);
    return new TableSyntax.ForeignKey(
        attributes,
        columns,
        new TableName(NodeFactory.parts(target.qualifiedName())),
        NodeFactory.names(target.nameList()),
        action("DELETE", options),
        action("UPDATE", options),
        has(options, "MATCHFULL"),
        unsupported);
  }

  private static ReferentialAction action(String event, List<ConstraintOptionContext> options) {
    return options.stream()
        .filter(option -> option.event != null && token(option.event).is(event))
        .map(ConstraintOptionContext::referentialAction)
        .map(
            action ->
                switch (NodeFactory.upperCase(
                    action.action == null ? action.start : action.action)) {
                  case "CASCADE" -> ReferentialAction.CASCADE;
                  case "RESTRICT" -> ReferentialAction.RESTRICT;
                  case "NULL" -> ReferentialAction.SET_NULL;
                  case "DEFAULT" -> ReferentialAction.SET_DEFAULT;
                  default -> ReferentialAction.NO_ACTION;
                })
        .findFirst()
        .orElse(ReferentialAction.NO_ACTION);
  }

  private static Attributes attributes(
      Clause clause,
      @Nullable SqlToken name,
      List<ConstraintOptionContext> options,
      boolean validated) {
    Timing timing =
        has(options, "INITIALLYDEFERRED")
            ? Timing.INITIALLY_DEFERRED
            : has(options, "DEFERRABLE") ? Timing.INITIALLY_IMMEDIATE : Timing.NOT_DEFERRABLE;
    return new Attributes(
        clause,
        name,
        timing,
        validated && !has(options, "NOTVALID") && !has(options, "NOVALIDATE"),
        !has(options, "NOTENFORCED") && !has(options, "DISABLE"));
  }

  private static boolean has(List<ConstraintOptionContext> options, String joinedWords) {
    return options.stream().anyMatch(option -> is(option, joinedWords));
  }

  private static boolean is(ConstraintOptionContext option, String joinedWords) {
    return option.getText().equalsIgnoreCase(joinedWords);
  }
}
