package dev.duroc.sql.rewrite;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.diagnostic.Cancellation;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * Respells each reference to a WITH query as it is declared, since Calcite matches them exactly.
 */
final class WithNames {
  private WithNames() {}

  static void respell(SqlWith with) {
    List<SqlNode> readers = new ArrayList<>(List.of(with.body));
    for (SqlNode node : Lists.reverse(with.withList)) {
      SqlWithItem item = (SqlWithItem) node;
      readers.forEach(reader -> references(reader, item));
      readers.add(item.query);
    }
  }

  /** Respells the references to a WITH query in a tree, and counts them. */
  @CanIgnoreReturnValue
  static int references(@Nullable SqlNode node, SqlWithItem item) {
    if (node instanceof SqlNodeList list) {
      return list.stream().mapToInt(each -> references(each, item)).sum();
    } else if (node instanceof SqlCall call) {
      Cancellation.check();
      int count = call.getOperandList().stream().mapToInt(each -> references(each, item)).sum();
      if (call instanceof SqlJoin join) {
        return count + match(join.getLeft(), item) + match(join.getRight(), item);
      }
      return count + (call instanceof SqlSelect select ? match(select.getFrom(), item) : 0);
    }
    return 0;
  }

  private static int match(@Nullable SqlNode table, SqlWithItem item) {
    if (table != null
        && SqlUtil.stripAs(table) instanceof SqlIdentifier name
        && name.isSimple()
        && (name.names.equals(item.name.names)
            || SqlNodeFactory.folded(name).equals(SqlNodeFactory.folded(item.name)))) {
      name.setNames(item.name.names, List.of(name.getComponentParserPosition(0)));
      return 1;
    }
    return 0;
  }
}
