package dev.duroc.catalog;

import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqlparser.tree.TableSyntax;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a table's definition says about its numbered columns, beyond that they are numbered. */
public record IdentityColumns(TableDefinition table) {
  private static final Pattern NEXTVAL =
      Pattern.compile("(?i)nextval\\W+(?:[^'.]*\\.)?\"?([^'\"]+)");

  /** The positions of the columns that are GENERATED ALWAYS. */
  public Set<Integer> alwaysGenerated() {
    List<TableSyntax.Column> columns = table.elements(TableSyntax.Column.class);
    Set<Integer> positions = new HashSet<>();
    for (TableSyntax.Identity identity : table.elements(TableSyntax.Identity.class)) {
      table
          .column(identity.column().unquoted())
          .map(Table.Column::position)
          .filter(
              position ->
                  Stream.concat(
                          columns.get(position).otherTokens().stream(),
                          SqlLexer.tokenize(identity.clause().span()).stream())
                      .anyMatch(token -> token.is("ALWAYS")))
          .ifPresent(positions::add);
    }
    return positions;
  }

  /** Whether a numbered column takes its numbers from the same sequence as one of another table. */
  public boolean sharesSequence(int position, IdentityColumns other, int otherPosition) {
    return (namedSequence(position).isPresent() || other.namedSequence(otherPosition).isPresent())
        && sequence(position).equalsIgnoreCase(other.sequence(otherPosition));
  }

  /** The name of the sequence from which a numbered column takes its numbers. */
  public String sequence(int position) {
    return namedSequence(position)
        .orElseGet(() -> table.name() + "_" + table.columns().get(position).name() + "_seq");
  }

  private Optional<String> namedSequence(int position) {
    return table.elements(TableSyntax.Identity.class).stream()
        .filter(
            identity ->
                identity.column().unquoted().equalsIgnoreCase(table.columns().get(position).name()))
        .flatMap(identity -> NEXTVAL.matcher(identity.clause().span().text()).results())
        .map(call -> call.group(1))
        .findFirst();
  }
}
