package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.algebra.RelNodes;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.NodeComment;
import dev.duroc.translate.pig.plan.PigWindow;
import dev.duroc.translate.pig.plan.PlanProperties;
import dev.duroc.translate.pig.plan.ScalarRelation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.util.Util;

/**
 * Translates the nodes of a {@link WholeRowPath}. Their relations have no schema: a known column is
 * a cast of a position such as {@code $1}, and the others are a range such as {@code $2 ..}.
 * Filters and semi joins need nothing special, and have their usual translators.
 */
final class WholeRowTranslator {
  private final QueryTranslator translator;
  private final PigScriptBuilder script;

  WholeRowTranslator(QueryTranslator translator) {
    this.translator = translator;
    this.script = translator.script();
  }

  /** The node's rows, or empty if its usual translator will do. */
  Optional<PigRelation> translate(RelNode node) {
    if (node instanceof Project project) {
      return Optional.of(project(project));
    } else if (node instanceof Sort sort) {
      return Optional.of(sort(sort));
    } else if (node instanceof PigWindow window) {
      return Optional.of(number(window));
    }
    return node instanceof Join join
            && join.getJoinType() == JoinRelType.INNER
            && !(join.getRight() instanceof ScalarRelation)
        ? Optional.of(join(join))
        : Optional.empty();
  }

  /** Writes the query's last FOREACH, unless the rows are already as it asks for them. */
  PigRelation finish(PigRelation result) {
    PigRelation rows = result.ensureFlattened(script);
    List<Expression> values = new ArrayList<>();
    for (PigRelation.Column column : rows.columns().values()) {
      Expression value = uncast(column.expression());
      // $1, $2 .. is $1 ..
      while (value instanceof Expression.Range range
          && range.first() instanceof Expression.Position first
          && !values.isEmpty()
          && Util.last(values).equals(position(first.index() - 1))) {
        value = from(first.index() - 1);
        values.remove(values.size() - 1);
      }
      values.add(value);
    }
    if (values.equals(List.of(from(0)))) {
      return rows;
    }
    NodeComment purpose =
        NodeComment.of(
            values.equals(List.of(from(1)))
                ? "Drop the number again: $1 .. is all the columns after it."
                : "A range such as $1 .. is all the columns from that position on.");
    return ForeachWriter.write(
        rows.withComment(purpose, List.of()),
        "selected",
        Lists.transform(values, GenerateItem::of),
        List.of(),
        rows.columns(),
        script);
  }

  static Expression.Position position(int index) {
    return new Expression.Position(Span.NOWHERE, index);
  }

  /** The columns from a position to the end of the row. */
  static Expression from(int index) {
    return new Expression.Range(Span.NOWHERE, position(index), null);
  }

  static PigExpression column(int index, PigType type, boolean nullable) {
    return PigExpression.of(position(index), PigType.BYTEARRAY, nullable).cast(type);
  }

  /** The columns after RANK has put its number first. */
  static SortedMap<Integer, PigRelation.Column> shifted(PigRelation rows) {
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    columns.replaceAll((unused, column) -> column.with(shifted(column.expression())));
    return columns;
  }

  private static PigExpression shifted(PigExpression value) {
    if (uncast(value) instanceof Expression.Position at) {
      return column(at.index() + 1, value.type(), value.nullable());
    }
    return value.expression() instanceof Expression.Range range
            && range.first() instanceof Expression.Position first
        ? PigExpression.of(from(first.index() + 1), value.type(), false)
        : value;
  }

  private static Expression uncast(PigExpression value) {
    return value.expression() instanceof Expression.Cast cast
            && cast.operand() instanceof Expression.Position
        ? cast.operand()
        : value.expression();
  }

  private PigRelation project(Project project) {
    boolean named = translator.comments().name(project).isPresent();
    if (named) {
      script.comments().add(translator.comment(project));
    }
    PigRelation rows = translator.rows(project.getInput());
    rows = named ? rows : rows.withComment(translator.comment(project), List.of());
    if (WholeRowPath.isIdentity(project)) {
      return rows;
    }
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (int index : translator.usage(project).used()) {
      columns.put(
          index,
          rows.column(PlanProperties.column(project.getProjects().get(index)).orElseThrow()));
    }
    return rows.with(columns);
  }

  private PigRelation sort(Sort sort) {
    NodeComment comment = translator.comment(sort);
    List<RelFieldCollation> order = sort.getCollation().getFieldCollations();
    PigRelation rows = sorted(translator.rows(sort.getInput()), order, comment);
    return SortTranslator.limit(sort, order, rows, translator);
  }

  private PigRelation number(PigWindow node) {
    PigWindow.Window window = node.window();
    int number = RelNodes.width(node.getInput());
    PigRelation input = translator.rows(node.getInput());
    if (window.limit().isEmpty() && !translator.usage(node).used().get(number)) {
      return input;
    }
    NodeComment comment = translator.comment(node);
    PigRelation rows = sorted(input, window.order(), comment);
    script.comments().add(comment.ofResults());
    if (window.limit().isPresent()) {
      return SortTranslator.first(window.limit().getAsInt(), window.order(), rows, script);
    }
    script.comments().explain("RANK puts each row's number in front of it, as $0.");
    rows = SortTranslator.rank("numbered", rows, ImmutableList.of(), false, script);
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    columns.put(number, new PigRelation.Column("row_number", column(0, PigType.LONG, false)));
    return rows.with(columns);
  }

  /** Writes ORDER if there are keys. One that is a scalar is the same for all rows. */
  private PigRelation sorted(
      PigRelation input, List<RelFieldCollation> order, NodeComment comment) {
    PigRelation rows = input.ensureFlattened(script);
    Map<Expression, SortKey> keys = new LinkedHashMap<>();
    SortedMap<Integer, Expression> casts = new TreeMap<>();
    for (RelFieldCollation key : order) {
      PigExpression value = rows.expression(key.getFieldIndex());
      if (uncast(value) instanceof Expression.Position at) {
        keys.putIfAbsent(at, new SortKey(at, key.direction.isDescending()));
        if (!value.type().equals(PigType.CHARARRAY)) {
          casts.put(at.index(), value.expression());
        }
      }
    }
    String typed = casts.isEmpty() ? rows.alias() : withCasts(rows, casts);
    script.comments().add(comment);
    return keys.isEmpty()
        ? rows
        : rows.withAlias(
            script.assign(
                NameSuggester.sorted(order, rows),
                rows.subject(),
                new Operator.Order(
                    Span.NOWHERE, Name.of(typed), ImmutableList.copyOf(keys.values()), null)));
  }

  private String withCasts(PigRelation rows, SortedMap<Integer, Expression> casts) {
    int rest = casts.lastKey() + 1;
    ImmutableList<GenerateItem> items =
        Stream.concat(
                IntStream.range(0, rest).mapToObj(i -> casts.getOrDefault(i, position(i))),
                Stream.of(from(rest)))
            .map(GenerateItem::of)
            .collect(toImmutableList());
    script
        .comments()
        .explain(
            "A column with no type would sort as text, so cast it. $"
                + rest
                + " .. is the rest of the row.");
    return script.assign(
        "typed_" + Nouns.plural(rows.subject()),
        rows.subject(),
        new Operator.Foreach(Span.NOWHERE, Name.of(rows.alias()), ImmutableList.of(), items));
  }

  /** The second file's columns become part of the first's range. */
  private PigRelation join(Join join) {
    JoinInputs inputs = JoinInputs.of(join, translator);
    return inputs
        .left()
        .withAlias(JoinTranslator.write(join, inputs, translator))
        .withSubject(PigRelation.ROW);
  }
}
