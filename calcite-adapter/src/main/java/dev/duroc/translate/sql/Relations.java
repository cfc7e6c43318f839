package dev.duroc.translate.sql;

import dev.duroc.diagnostic.DurocException;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Relation;
import dev.duroc.translate.sql.query.Lexicon;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The relations of one query. Each is translated once, however many others read it. */
final class Relations {
  private final Loads loads;
  private final Lexicon lexicon;
  private final Quotes quotes;
  private final Map<Relation, Rows> translated = new HashMap<>();
  private final Map<Relation, Grouping> groupings = new HashMap<>();

  Relations(Loads loads, Lexicon lexicon, Quotes quotes) {
    this.loads = loads;
    this.lexicon = lexicon;
    this.quotes = quotes;
  }

  static String nameOf(Relation relation) {
    String alias = relation.alias();
    return alias != null && !alias.equals("@")
        ? alias
        : relation.node() instanceof Node.Group ? "grouped" : "unnamed";
  }

  Loads loads() {
    return loads;
  }

  Lexicon lexicon() {
    return lexicon;
  }

  List<String> quotes(Relation relation) {
    return quotes.of(relation.span());
  }

  Scope scope(Relation input, Frame frame) {
    return new Scope(this, frame, Map.of(input.row(), frame.row()));
  }

  Grouping grouping(Relation group) {
    return groupings.computeIfAbsent(
        group, unused -> new Grouping(this, group, (Node.Group) group.node()));
  }

  Rows rows(Relation relation) {
    Rows rows = translated.get(relation);
    if (rows == null) {
      try {
        rows = relation.node().accept(new Operations(this, relation));
      } catch (DurocException e) {
        throw e.orAt(relation.span());
      }
      translated.put(relation, rows);
    }
    return rows;
  }

  /**
   * A SELECT from a relation, after some work on it. If the relation is groups, the work is first
   * tried on the SELECT that has their GROUP BY.
   */
  Frame over(Relation input, Consumer<Scope> work) {
    try {
      Optional<Frame> grouped = grouped(input);
      if (grouped.isPresent()) {
        work.accept(scope(input, grouped.get()));
        return grouped.get();
      }
    } catch (Grouping.OutOfHand e) {
      // The groups get a table of their own, to which their bags can be joined.
    }
    Frame frame = rows(input).open(lexicon);
    work.accept(scope(input, frame));
    return frame;
  }

  private Optional<Frame> grouped(Relation relation) {
    try {
      if (relation.node() instanceof Node.Group) {
        return Optional.of(grouping(relation).open());
      } else if (!(relation.node() instanceof Node.Filter filter)
          || Scope.nameOf(filter.condition()).equals("ASSERT")) {
        return Optional.empty();
      } else {
        Optional<Frame> groups = grouped(filter.input());
        groups.ifPresent(
            frame -> {
              frame.select().having().add(scope(filter.input(), frame).expr(filter.condition()));
              frame.select().quotes().addAll(quotes(relation));
            });
        return groups;
      }
    } catch (DurocException e) {
      throw e.orAt(relation.span());
    }
  }
}
