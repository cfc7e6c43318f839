package dev.duroc.sql.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Expands a ROLLUP or CUBE that repeats a key, since Calcite would drop the sets that repeat. */
final class GroupingSetExpander {
  private GroupingSetExpander() {}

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
}
