package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.Statement;
import dev.duroc.sqllexer.SqlTokenStream;
import dev.duroc.translate.print.StatementPrinter;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.Util;

/**
 * Follows the relations that have all the fields of a LOAD whose columns are guessed. The user is
 * to complete that LOAD, so a textbook script must stay right when it has more fields.
 */
final class GuessedSchemas {
  private final GivenData data;

  /** For each such alias, the number of fields that RANK has put before the file's. */
  private final Map<String, Integer> offsets = new HashMap<>();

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

  /** Whether the current query selects {@code *}. */
  boolean selectsAll() {
    return selectsAll;
  }

  void add(String alias, Operator operator) {
    OperatorInput input =
        operator instanceof Operator.Filter filter
            ? filter.input()
            : operator instanceof Operator.Order order
                ? order.input()
                : operator instanceof Operator.Limit limit
                    ? limit.input()
                    : operator instanceof Operator.Rank rank ? rank.input() : null;
    Integer offset = input instanceof Name name ? offsets.get(name.text()) : null;
    if (offset != null) {
      offsets.put(alias, offset + (operator instanceof Operator.Rank ? 1 : 0));
    } else if (operator instanceof Operator.Load load && data.isGuessed(load.path().value())) {
      offsets.put(alias, 0);
    } else {
      offsets.remove(alias);
    }
  }

  /** Whether a FOREACH must choose the fields of an alias, though it names all that are known. */
  boolean needsProjection(String alias) {
    return !selectsAll && offsets.containsKey(alias);
  }

  /** Writes a range, such as {@code $1 ..}, for the items that {@code *} stands for. */
  List<GenerateItem> withRange(List<GenerateItem> items, PigRelation input) {
    Integer offset = offsets.get(input.alias());
    if (!selectsAll || offset == null) {
      return items;
    }
    List<GenerateItem> all =
        Lists.transform(
            Util.skip(input.fields(), offset),
            field -> GenerateItem.of(Expression.reference(field)));
    int start = Collections.indexOfSubList(items, all);
    return start < 0
        ? items
        : ImmutableList.<GenerateItem>builder()
            .addAll(items.subList(0, start))
            .add(
                GenerateItem.of(
                    new Expression.Range(
                        Span.NOWHERE, new Expression.Position(Span.NOWHERE, offset), null)))
            .addAll(Util.skip(items, start + all.size()))
            .build();
  }

  /** Drops the schema of a LOAD that has only the placeholder, if no other statement reads it. */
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
                other -> StatementPrinter.print(other).contains(GivenData.PLACEHOLDER_COLUMN))) {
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
