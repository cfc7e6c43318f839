package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.rel.RelFieldCollation;

/** The keys of a sort, with a flag before each whose NULLs Pig would put at the wrong end. */
final class SortKeyTranslator {
  private final PigScriptBuilder script;
  private final List<RelFieldCollation> order;
  private final Set<Integer> flagged = new LinkedHashSet<>();

  SortKeyTranslator(List<RelFieldCollation> order, PigRelation rows, PigScriptBuilder script) {
    this.script = script;
    this.order = order;
    for (RelFieldCollation key : order) {
      if (rows.term(key.getFieldIndex()).nullable()
          && key.direction.isDescending()
              == (key.nullDirection == RelFieldCollation.NullDirection.FIRST)) {
        flagged.add(key.getFieldIndex());
      }
    }
  }

  boolean hasFlags() {
    return !flagged.isEmpty();
  }

  /** The rows, with the flags after their columns. */
  PigRelation addFlags(PigRelation input) {
    if (flagged.isEmpty()) {
      return input;
    }
    PigRelation rows = input.open(script);
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    flagged.forEach(
        key ->
            columns.put(
                flagOf(key),
                new PigRelation.Column(
                    rows.column(key).name() + "_is_null", rows.term(key).nullFlag())));
    return rows.with(columns)
        .saying(
            NodeComment.NONE,
            List.of(
                "Pig sorts NULL below every value, and this query above, so sort on a flag first."));
  }

  /** The keys, over rows in which the flags and the columns have become fields. */
  ImmutableList<SortKey> in(PigRelation rows) {
    Map<Expression, SortKey> keys = new LinkedHashMap<>();
    for (RelFieldCollation key : order) {
      int column = key.getFieldIndex();
      for (int position :
          flagged.contains(column) ? List.of(flagOf(column), column) : List.of(column)) {
        keys.computeIfAbsent(
            rows.term(position).value(), field -> new SortKey(field, key.direction.isDescending()));
      }
    }
    return ImmutableList.copyOf(keys.values());
  }

  /** A position that no node's column has. */
  private static int flagOf(int column) {
    return (1 << 20) + column;
  }
}
