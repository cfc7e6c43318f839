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

/** The captions of a plan's nodes, and where its conditions and window functions were written. */
public final class NodeComments {
  private final Map<RelNode, NodeComment> captions = new HashMap<>();
  private final Map<RelNode, String> names = new HashMap<>();
  private final Map<Span, String> keywords = new HashMap<>();
  private final Map<RexNode, SourceExcerpt> windows = new HashMap<>();

  public NodeComment of(RelNode node) {
    return captions.getOrDefault(node, NodeComment.NONE);
  }

  /** What the query calls a table, a WITH query, a view or a subquery in FROM; it may be empty. */
  public Optional<String> name(RelNode node) {
    return Optional.ofNullable(names.get(node));
  }

  /** The conditions as they were written, each run of them after its WHERE, ON or HAVING. */
  public NodeComment ofTests(List<RexNode> tests) {
    Map<String, List<Span>> byKeyword = new LinkedHashMap<>();
    for (Span span : new LinkedHashSet<>(Lists.transform(tests, SourcePosition::of))) {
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
                    .after(keyword)));
    return NodeComment.quoting(quotes);
  }

  <T extends RelNode> T add(T node, NodeComment comment) {
    captions.merge(node, comment, NodeComment::and);
    return node;
  }

  void forget(RelNode node) {
    captions.remove(node);
  }

  RelNode name(RelNode node, String name) {
    names.put(node, name);
    return node;
  }

  RelNode copy(RelNode from, RelNode to) {
    name(from).ifPresent(name -> name(to, name));
    captions.put(to, of(from));
    return to;
  }

  /** A condition that knows where it was written, wherever it is moved to. */
  RexNode written(RexNode test, String keyword, Span span, RexBuilder rex) {
    keywords.put(span, keyword);
    return at(span, test, rex);
  }

  /** A condition that stands for all or part of the one at a span. */
  static RexNode at(Span span, RexNode test, RexBuilder rex) {
    RexCall call =
        (RexCall)
            (test.getClass() == RexCall.class
                ? test
                : rex.makeCall(SqlStdOperatorTable.IS_TRUE, test));
    return rex.makeCall(
        new SourcePosition(span), call.getType(), call.getOperator(), call.getOperands());
  }

  void addWindow(RexNode function, SourceExcerpt sourceExcerpt) {
    windows.put(function, sourceExcerpt);
  }

  NodeComment ofWindow(RexNode function) {
    return NodeComment.quoting(Stream.ofNullable(windows.get(function)).toList());
  }
}
