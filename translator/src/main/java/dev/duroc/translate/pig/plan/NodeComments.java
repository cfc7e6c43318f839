package dev.duroc.translate.pig.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.function.SourcePosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * The comments of a plan's nodes, and the source positions of its conditions and window functions.
 */
public final class NodeComments {
  private final Map<RelNode, NodeComment> comments = new HashMap<>();
  private final Map<RelNode, String> names = new HashMap<>();
  private final Map<Span, String> keywords = new HashMap<>();
  private final Map<RexNode, SourceExcerpt> windows = new HashMap<>();

  public NodeComment of(RelNode node) {
    return comments.getOrDefault(node, NodeComment.NONE);
  }

  /**
   * The query's name for a table, a WITH query, a view or a subquery in FROM. The name may be the
   * empty string.
   */
  public Optional<String> name(RelNode node) {
    return Optional.ofNullable(names.get(node));
  }

  /** Quotes predicates as they were written, grouped after their WHERE, ON or HAVING. */
  public NodeComment ofPredicates(List<RexNode> predicates) {
    Map<String, List<Span>> byKeyword = new LinkedHashMap<>();
    for (Span span : new LinkedHashSet<>(Lists.transform(predicates, SourcePosition::of))) {
      if (keywords.containsKey(span)) {
        byKeyword.computeIfAbsent(keywords.get(span), unused -> new ArrayList<>()).add(span);
      }
    }
    List<SourceExcerpt> quotes = new ArrayList<>();
    byKeyword.forEach(
        (keyword, spans) ->
            quotes.add(
                new SourceExcerpt(
                        spans.stream()
                            .map(span -> SourceExcerpt.of(span).text())
                            .collect(joining(" AND ")),
                        spans)
                    .withPrefix(keyword)));
    return NodeComment.quoting(quotes);
  }

  <T extends RelNode> T add(T node, NodeComment comment) {
    comments.merge(node, comment, NodeComment::and);
    return node;
  }

  void remove(RelNode node) {
    comments.remove(node);
  }

  RelNode name(RelNode node, String name) {
    names.put(node, name);
    return node;
  }

  RelNode copy(RelNode from, RelNode to) {
    name(from).ifPresent(name -> name(to, name));
    comments.put(to, of(from));
    return to;
  }

  /** Tags a predicate with its source position and keyword, which it keeps wherever it is moved. */
  RexNode recordPredicate(RexNode predicate, String keyword, Span span, RexBuilder rex) {
    keywords.put(span, keyword);
    return at(span, predicate, rex);
  }

  /** Tags a predicate with the span of the condition that it replaces in whole or in part. */
  static RexNode at(Span span, RexNode predicate, RexBuilder rex) {
    RexCall call =
        (RexCall)
            (predicate.getClass() == RexCall.class
                ? predicate
                : rex.makeCall(SqlStdOperatorTable.IS_TRUE, predicate));
    return rex.makeCall(
        new SourcePosition(span), call.getType(), call.getOperator(), call.getOperands());
  }

  void addWindow(RexNode function, SourceExcerpt excerpt) {
    windows.put(function, excerpt);
  }

  NodeComment ofWindow(RexNode function) {
    return NodeComment.quoting(Stream.ofNullable(windows.get(function)).toList());
  }
}
