package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.translate.print.StatementPrinter;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Follows the relations that have all the fields of a LOAD whose columns are guessed. The user is
 * to complete that LOAD, so a textbook script must stay right when it has more fields.
 */
final class GuessedSchemas {
  private final GivenData data;

  private final Set<String> aliases = new HashSet<>();
  private boolean selectsAll;

  GuessedSchemas(GivenData data) {
    this.data = data;
  }

  void beginSection(Span query) {
    selectsAll = false;
    for (SqlTokenStream tokens = new SqlTokenStream(query); !tokens.atEnd(); ) {
      selectsAll |=
          tokens.next().is("*") && tokens.peek().is("FROM", ",") && !tokens.peek(-4).is("EXISTS");
    }
  }

  void add(String alias, Operator operator) {
    List<? extends OperatorInput> inputs =
        operator instanceof Operator.Filter filter
            ? List.of(filter.input())
            : operator instanceof Operator.Order order
                ? List.of(order.input())
                : operator instanceof Operator.Limit limit
                    ? List.of(limit.input())
                    : operator instanceof Operator.Rank rank
                        ? List.of(rank.input())
                        : operator instanceof Operator.Cross cross
                            ? cross.inputs()
                            : operator instanceof Operator.Join join
                                ? Lists.transform(join.inputs(), Operator.Keyed::input)
                                : List.of();
    if (inputs.stream()
            .anyMatch(input -> input instanceof Name name && aliases.contains(name.text()))
        || (operator instanceof Operator.Load load && data.isGuessed(load.path().value()))) {
      aliases.add(alias);
    } else {
      aliases.remove(alias);
    }
  }

  /** Whether a FOREACH must choose the fields of an alias, though it names all that are known. */
  boolean needsProjection(String alias) {
    return !selectsAll && aliases.contains(alias);
  }

  /**
   * Drops the schema of a LOAD that has only the placeholder, if no other statement reads it. A
   * join has a schema only if all its inputs do.
   */
  static Statement withoutPlaceholder(Statement statement, Iterable<Statement> script) {
    if (statement instanceof Statement.Assign assign
        && assign.value() instanceof Operator.Load load
        && hasOnlyPlaceholder(load.as())
        && Streams.stream(script)
            .filter(
                other ->
                    !(other instanceof Statement.Assign each
                        && each.value() instanceof Operator.Load))
            .noneMatch(
                other ->
                    StatementPrinter.print(other).contains(GivenData.PLACEHOLDER_COLUMN)
                        || (other instanceof Statement.Assign each
                            && (each.value() instanceof Operator.Cross
                                || each.value() instanceof Operator.Join)))) {
      return new Statement.Assign(
          assign.span(),
          assign.alias(),
          new Operator.Load(load.span(), load.path(), load.using(), ImmutableList.of()));
    }
    return statement;
  }

  static boolean hasOnlyPlaceholder(Collection<FieldDeclaration> fields) {
    return fields.size() == 1
        && GivenData.PLACEHOLDER_COLUMN.equals(fields.iterator().next().name());
  }
}
