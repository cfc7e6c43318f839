package dev.duroc.catalog;

import static java.util.stream.Collectors.joining;

import dev.duroc.sqllexer.Identifiers;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqlparser.tree.TableSyntax.Attributes;
import dev.duroc.sqlparser.tree.TableSyntax.KeyPart;
import dev.duroc.sqlparser.tree.TableSyntax.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** A constraint, with the name that it was given or else the one that PostgreSQL would give it. */
public record NamedConstraint<T extends TableSyntax.Constraint>(String name, T syntax) {
  public Attributes attributes() {
    return syntax.attributes();
  }

  /** Names the constraints of a table, in order. */
  static List<NamedConstraint<?>> name(
      String table, List<String> columns, List<TableSyntax.Constraint> constraints) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    constraints.stream()
        .map(each -> each.attributes().name())
        .filter(Objects::nonNull)
        .forEach(name -> taken.add(name.unquoted()));
    List<NamedConstraint<?>> named = new ArrayList<>();
    for (TableSyntax.Constraint constraint : constraints) {
      SqlToken given = constraint.attributes().name();
      named.add(
          new NamedConstraint<>(
              given != null
                  ? given.unquoted()
                  : unique(table + "_" + suffix(constraint, columns), taken),
              constraint));
    }
    return List.copyOf(named);
  }

  private static String unique(String stem, Set<String> taken) {
    String name = stem;
    for (int i = 1; !taken.add(name); i++) {
      name = stem + i;
    }
    return name;
  }

  private static String suffix(TableSyntax.Constraint constraint, List<String> columns) {
    if (constraint instanceof TableSyntax.Key key) {
      String kind = key.clause().placement() == Placement.INDEX ? "_idx" : "_key";
      return key.primary()
          ? "pkey"
          : key.parts().stream().map(NamedConstraint::nameOf).collect(joining("_")) + kind;
    } else if (constraint instanceof TableSyntax.ForeignKey key) {
      return key.columns().stream().map(SqlToken::unquoted).collect(joining("_")) + "_fkey";
    }
    List<String> mentioned =
        SqlLexer.tokenize(((TableSyntax.Check) constraint).condition()).stream()
            .filter(SqlToken::isName)
            .flatMap(word -> Identifiers.matching(word.unquoted(), columns).stream())
            .distinct()
            .toList();
    return mentioned.size() == 1 ? mentioned.get(0) + "_check" : "check";
  }

  private static String nameOf(KeyPart part) {
    SqlToken first = new SqlTokenStream(part.text()).peek();
    return first.isName() ? first.unquoted() : "expr";
  }
}
