package dev.duroc.translate.pig;

import com.google.common.collect.ImmutableList;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.SortKey;
import dev.duroc.translate.pig.expression.FieldNames;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.apache.calcite.rel.RelFieldCollation;

/**
 * Translates sort keys, adding an is-null flag before each key whose NULLs Pig would sort to the
 * wrong end.
 */
final class SortKeyTranslator {
  private final PigScriptBuilder script;
  private final List<RelFieldCollation> order;
  private final Set<Integer> flagged = new LinkedHashSet<>();

  SortKeyTranslator(List<RelFieldCollation> order, PigRelation rows, PigScriptBuilder script) {
    this(order, rows, column -> false, script);
  }

  /** {@code isFromTable} tells the columns in which the query itself has made no NULL. */
  SortKeyTranslator(
      List<RelFieldCollation> order,
      PigRelation rows,
      IntPredicate isFromTable,
      PigScriptBuilder script) {
    this.script = script;
    this.order = order;
    for (RelFieldCollation key : order) {
      if (rows.expression(key.getFieldIndex()).nullable()
          && misplacesNulls(key)
          && script
              .guards()
              .needs(
                  nullGuard(
                      rows.column(key.getFieldIndex()), isFromTable.test(key.getFieldIndex())))) {
        flagged.add(key.getFieldIndex());
      }
    }
  }

  /** Whether Pig would sort a key's NULLs to the other end. */
  static boolean misplacesNulls(RelFieldCollation key) {
    return key.direction.isDescending()
        == (key.nullDirection == RelFieldCollation.NullDirection.FIRST);
  }

  /** An outer join may have made NULLs in another column of the same name. */
  private Guard nullGuard(PigRelation.Column column, boolean isFromTable) {
    if (!isFromTable) {
      return Guard.nulls(column.name());
    }
    String name =
        FieldNames.in(column.expression().expression()).stream()
            .filter(field -> !field.equals("group"))
            .findFirst()
            .orElse(column.name());
    return Guard.nulls(script.guards().hasOwnNulls(name) ? column.owner() + "." + name : name);
  }

  boolean hasFlags() {
    return !flagged.isEmpty();
  }

  /** Appends the null flags to the columns. */
  PigRelation addFlags(PigRelation input) {
    if (flagged.isEmpty()) {
      return input;
    }
    PigRelation rows = input.ensureFlattened(script);
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>(rows.columns());
    flagged.forEach(
        key ->
            columns.put(
                flagOf(key),
                new PigRelation.Column(
                    rows.column(key).name() + "_is_null", rows.expression(key).nullFlag())));
    return rows.with(columns)
        .withComment(
            NodeComment.NONE,
            List.of(
                "The query sorts NULL as the highest value and Pig as the lowest, so sort on a flag first."));
  }

  /**
   * The Pig sort keys for a relation in which the flags and the key columns have been materialised
   * as fields.
   */
  ImmutableList<SortKey> sortKeys(PigRelation rows) {
    Map<Expression, SortKey> keys = new LinkedHashMap<>();
    for (RelFieldCollation key : order) {
      int column = key.getFieldIndex();
      for (int position :
          flagged.contains(column) ? List.of(flagOf(column), column) : List.of(column)) {
        keys.computeIfAbsent(
            rows.expression(position).value(),
            field -> new SortKey(field, key.direction.isDescending()));
      }
    }
    return ImmutableList.copyOf(keys.values());
  }

  /** The position of a column's null flag, outside the range of any node's columns. */
  private static int flagOf(int column) {
    return (1 << 20) + column;
  }
}
