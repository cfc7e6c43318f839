package dev.duroc.translate.script;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * What a DECLARE, a SET or a SELECT gives to one variable.
 *
 * @param type the declared type; empty unless this declares the variable
 * @param value an expression or a query; empty for NULL
 */
record VariableAssignment(String name, List<SqlToken> type, List<SqlToken> value, Kind kind) {
  /** When the variable changes. */
  enum Kind {
    ALWAYS,
    IF_THERE_IS_A_ROW,
    /** It grows by the expression that starts the value, for each row of the clauses after that. */
    OF_EACH_ROW
  }

  private static final String[] AGGREGATES = {"COUNT", "SUM", "AVG", "MIN", "MAX"};

  /**
   * Parses a statement that does nothing but assign, in a way that does not depend on the order of
   * rows.
   */
  static Optional<List<VariableAssignment>> parse(List<SqlToken> statement) {
    if (statement.size() < 2) {
      return Optional.empty();
    }
    List<SqlToken> rest = Util.skip(statement);
    List<Optional<VariableAssignment>> all =
        statement.get(0).is("DECLARE")
            ? declarations(rest)
            : statement.get(0).is("SET")
                ? Lists.transform(TokenLists.split(rest), VariableAssignment::plain)
                : statement.get(0).is("SELECT") ? selected(statement) : List.of(Optional.empty());
    return all.stream().allMatch(Optional::isPresent)
        ? Optional.of(all.stream().map(Optional::orElseThrow).toList())
        : Optional.empty();
  }

  /** Parses {@code a int = 1, b int}, or MySQL's {@code a, b int DEFAULT 1}. */
  static List<Optional<VariableAssignment>> declarations(List<SqlToken> list) {
    List<Optional<VariableAssignment>> all = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (List<SqlToken> item : TokenLists.split(list)) {
      int length = TokenLists.nameLength(item, 0);
      names.add(TokenLists.name(item, 0));
      List<SqlToken> rest = Util.skip(item, length + (TokenLists.is(item, length, "AS") ? 1 : 0));
      int equals = TokenLists.indexOf(rest, "=", "DEFAULT");
      List<SqlToken> type = rest.subList(0, equals);
      if (length == 0 || TokenLists.indexOf(type, "CURSOR", "HANDLER", "CONDITION") < type.size()) {
        return List.of(Optional.empty());
      } else if (!type.isEmpty()) {
        names.forEach(
            name ->
                all.add(
                    Optional.of(
                        new VariableAssignment(
                            name,
                            type,
                            Util.skip(rest, Math.min(equals + 1, rest.size())),
                            Kind.ALWAYS))));
        names.clear();
      }
    }
    return names.isEmpty() ? all : List.of(Optional.empty());
  }

  private static Optional<VariableAssignment> plain(List<SqlToken> item) {
    int length = TokenLists.nameLength(item, 0);
    int equals = length + (TokenLists.is(item, length, ":") ? 1 : 0);
    return length > 0 && TokenLists.is(item, equals, "=", ":=") && item.size() > equals + 1
        ? Optional.of(
            new VariableAssignment(
                TokenLists.name(item, 0), List.of(), Util.skip(item, equals + 1), Kind.ALWAYS))
        : Optional.empty();
  }

  /**
   * Parses SQL Server's {@code SELECT @a = x FROM ...}, or MySQL's {@code SELECT x INTO a FROM
   * ...}.
   */
  private static List<Optional<VariableAssignment>> selected(List<SqlToken> select) {
    int from = TokenLists.indexOf(select, "FROM", "WHERE");
    int into = Math.min(from, TokenLists.indexOf(select, "INTO"));
    int start = !select.get(1).is("TOP") ? 1 : TokenLists.is(select, 2, "(") ? 5 : 3;
    List<SqlToken> clauses = Util.skip(select, from);
    boolean assignsItems = select.get(0).span().dialect().has(Feature.ASSIGNED_ALIASES);
    if (start >= into
        || assignsItems == (into < from)
        || (start == 1 && assignsItems && TokenLists.indexOf(clauses, "ORDER") < clauses.size())) {
      return List.of(Optional.empty());
    }
    List<List<SqlToken>> items = TokenLists.split(select.subList(start, into));
    if (assignsItems
        && start == 1
        && items.size() == 1
        && TokenLists.is(clauses, 0, "FROM")
        && appended(select).isPresent()) {
      return List.of(appended(select));
    }
    List<List<SqlToken>> targets =
        assignsItems ? items : TokenLists.split(select.subList(into + 1, from));
    Set<String> assigned =
        targets.stream().map(target -> TokenLists.name(target, 0)).collect(toSet());
    List<Optional<VariableAssignment>> all = new ArrayList<>();
    for (int i = 0; i < items.size() && items.size() == targets.size(); i++) {
      all.add(
          (assignsItems
                  ? plain(items.get(i)).filter(each -> each.name().startsWith("@"))
                  : Optional.of(
                      new VariableAssignment(
                          TokenLists.name(targets.get(i), 0),
                          List.of(),
                          items.get(i),
                          Kind.ALWAYS)))
              .map(each -> clauses.isEmpty() ? each : each.over(select.subList(0, start), clauses))
              .filter(
                  each ->
                      ((clauses.isEmpty() || !assignsItems) && items.size() == 1)
                          || Collections.disjoint(TokenLists.names(each.value()), assigned)));
    }
    return all.isEmpty() ? List.of(Optional.empty()) : all;
  }

  /** Parses {@code SELECT @a += x FROM ...}, or {@code SELECT @a = @a + x FROM ...}. */
  private static Optional<VariableAssignment> appended(List<SqlToken> select) {
    String name = TokenLists.name(select, 1);
    int start =
        TokenLists.is(select, 3, "+=")
            ? 4
            : TokenLists.is(select, 3, "+") && TokenLists.is(select, 4, "=")
                ? 5
                : TokenLists.is(select, 3, "=")
                        && TokenLists.name(select, 4).equals(name)
                        && TokenLists.is(select, 6, "+")
                    ? 7
                    : 0;
    List<SqlToken> rest = Util.skip(select, start);
    List<SqlToken> part = rest.subList(0, TokenLists.indexOf(rest, "FROM"));
    // A number would be added, and not appended.
    boolean isText =
        !part.isEmpty()
            && (part.get(0).is("CONCAT")
                || part.get(0).type() == SqlToken.Type.STRING
                || Util.last(part).type() == SqlToken.Type.STRING);
    return start > 0 && isText && name.startsWith("@") && !TokenLists.names(rest).contains(name)
        ? Optional.of(new VariableAssignment(name, List.of(), rest, Kind.OF_EACH_ROW))
        : Optional.empty();
  }

  /** This value as the one item of a query. */
  private VariableAssignment over(List<SqlToken> opening, List<SqlToken> clauses) {
    boolean hasRow =
        TokenLists.is(value, 0, AGGREGATES)
            && TokenLists.is(value, 1, "(")
            && TokenLists.indexOf(value, "OVER") == value.size()
            && TokenLists.indexOf(clauses, "GROUP", "HAVING") == clauses.size();
    return new VariableAssignment(
        name,
        type,
        RelNodes.concat(opening, RelNodes.concat(value, clauses)),
        hasRow ? Kind.ALWAYS : Kind.IF_THERE_IS_A_ROW);
  }
}
