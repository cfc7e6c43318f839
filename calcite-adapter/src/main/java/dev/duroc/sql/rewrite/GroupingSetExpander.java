package dev.duroc.sql.rewrite;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.duroc.diagnostic.Diagnostic;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Handles grouping sets that repeat a key. */
final class GroupingSetExpander {
  private static final ImmutableSet<SqlKind> GROUPING_SETS =
      Sets.immutableEnumSet(
          SqlKind.ROLLUP, SqlKind.CUBE, SqlKind.GROUPING_SETS, SqlKind.GROUP_BY_DISTINCT);

  private GroupingSetExpander() {}

  /** Expands a ROLLUP or CUBE that repeats a key, since Calcite would drop the sets that repeat. */
  static SqlNode keepRepeatedSets(SqlCall call) {
    List<List<SqlNode>> keys =
        call.getOperandList().stream()
            .map(
                key ->
                    key instanceof SqlCall row && row.getKind() == SqlKind.ROW
                        ? row.getOperandList()
                        : List.of(key))
            .toList();
    List<String> spellings =
        keys.stream().flatMap(List::stream).map(GroupingSetExpander::spelling).toList();
    if (Set.copyOf(spellings).size() == spellings.size()) {
      return call;
    }
    SqlParserPos at = call.getParserPosition();
    List<SqlNode> sets = new ArrayList<>();
    boolean cube = call.getKind() == SqlKind.CUBE;
    for (int set = cube ? (1 << keys.size()) - 1 : keys.size(); set >= 0; set--) {
      List<SqlNode> members = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        if (cube ? (set & (1 << i)) != 0 : i < set) {
          members.addAll(keys.get(i));
        }
      }
      sets.add(
          members.isEmpty()
              ? new SqlNodeList(at)
              : SqlStdOperatorTable.ROW.createCall(at, members));
    }
    return SqlStdOperatorTable.GROUPING_SETS.createCall(at, sets);
  }

  private static String spelling(SqlNode key) {
    return (key instanceof SqlIdentifier name ? Util.last(name.names) : key.toString())
        .toLowerCase(Locale.ROOT);
  }

  /**
   * Refuses grouping sets over two items of a SELECT that are one expression. PostgreSQL groups by
   * each apart, where Calcite takes them for one key.
   */
  static void refuseTwinKeys(SqlSelect select) {
    SqlNodeList keys = select.getGroup();
    if (keys == null || !SqlUtil.containsCall(keys, call -> call.isA(GROUPING_SETS))) {
      return;
    }
    Set<String> named = new HashSet<>();
    collectKeys(keys, named);
    Set<String> expressions = new HashSet<>();
    List<SqlNode> items = select.getSelectList();
    for (int i = 0; i < items.size(); i++) {
      SqlNode item = items.get(i);
      boolean grouped =
          named.contains(Integer.toString(i + 1))
              || (item instanceof SqlCall as
                  && as.getKind() == SqlKind.AS
                  && named.contains(spelling(as.operand(1))));
      if (grouped && !expressions.add(SqlUtil.stripAs(item).toString())) {
        throw Diagnostic.unsupported("one expression as two keys of grouping sets")
            .fix("name both in a subquery, and group its columns")
            .toException();
      }
    }
  }

  private static void collectKeys(SqlNode key, Set<String> spellings) {
    if (key instanceof SqlNodeList list) {
      list.forEach(member -> collectKeys(member, spellings));
    } else if (key instanceof SqlCall call
        && (call.isA(GROUPING_SETS) || call.getKind() == SqlKind.ROW)) {
      call.getOperandList().forEach(member -> collectKeys(member, spellings));
    } else {
      spellings.add(spelling(key));
    }
  }
}
