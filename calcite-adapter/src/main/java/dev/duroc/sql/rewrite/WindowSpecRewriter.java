package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.duroc.algebra.RelNodes;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Expands each window into a full specification, in a form that Calcite's validator accepts. */
final class WindowSpecRewriter extends SqlShuttle {
  private static final ImmutableSet<String> WITHOUT_FRAME =
      ImmutableSet.of(
          "ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD");

  private final List<SqlNode> declared;
  private final Set<Integer> used = new HashSet<>();

  private WindowSpecRewriter(List<SqlNode> declared) {
    this.declared = declared;
  }

  /** Rewrites the windows of one SELECT in place. */
  static void expandWindows(SqlSelect select, SqlNodeList order) {
    WindowSpecRewriter windows = new WindowSpecRewriter(select.getWindowList());
    select.getSelectList().replaceAll(windows::apply);
    order.replaceAll(windows::apply);
    Optional.ofNullable(select.getQualify())
        .ifPresent(condition -> select.setQualify(windows.apply(condition)));
    // Each copy is validated where it is used. Calcite would refuse two equal declarations.
    if (windows.used.size() == select.getWindowList().size() && !windows.used.isEmpty()) {
      select.getWindowList().clear();
    }
  }

  private SqlNode apply(SqlNode expression) {
    return requireNonNull(expression.accept(this));
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.getKind() != SqlKind.OVER) {
      return call.isA(SqlKind.QUERY) ? call : super.visit(call);
    }
    SqlCall function = call.operand(0);
    return resolveWindow(call.operand(1), declared.size())
        .map(
            window ->
                WITHOUT_FRAME.contains(function.getOperator().getName().toUpperCase(Locale.ROOT))
                    ? withoutFrame(window)
                    : window)
        .<SqlNode>map(
            window -> call.getOperator().createCall(call.getParserPosition(), function, window))
        .orElse(call);
  }

  /**
   * Merges a window with the named window that it refers to, which must be among the first {@code
   * visible} declarations.
   */
  private Optional<SqlWindow> resolveWindow(SqlNode reference, int visible) {
    SqlIdentifier name =
        reference instanceof SqlWindow window ? window.getRefName() : (SqlIdentifier) reference;
    if (name == null) {
      return Optional.of((SqlWindow) reference);
    }
    return IntStream.range(0, visible)
        .filter(
            i ->
                requireNonNull(((SqlWindow) declared.get(i)).getDeclName())
                    .getSimple()
                    .equalsIgnoreCase(name.getSimple()))
        .boxed()
        .findFirst()
        .flatMap(
            i -> {
              used.add(i);
              return resolveWindow(declared.get(i), i);
            })
        .map(
            base ->
                reference instanceof SqlWindow window
                    ? extend(base, window)
                    : create(
                        base.getPartitionList(),
                        base.getOrderList(),
                        base,
                        base.getParserPosition()));
  }

  private static SqlWindow extend(SqlWindow base, SqlWindow window) {
    SqlWindow frame = window.getLowerBound() == null ? base : window;
    return create(
        RelNodes.concat(base.getPartitionList(), window.getPartitionList()),
        RelNodes.concat(base.getOrderList(), window.getOrderList()),
        frame,
        window.getParserPosition());
  }

  /**
   * Drops the frame and supplies an order. PostgreSQL allows these functions to have a frame, which
   * they ignore, and to have no order.
   */
  private static SqlWindow withoutFrame(SqlWindow window) {
    SqlParserPos at = window.getParserPosition();
    List<SqlNode> order =
        window.getOrderList().isEmpty()
            ? List.of(SqlLiteral.createBoolean(true, at))
            : window.getOrderList();
    return create(window.getPartitionList(), order, null, at);
  }

  static SqlWindow create(
      List<SqlNode> partition, List<SqlNode> order, @Nullable SqlWindow frame, SqlParserPos at) {
    return SqlWindow.create(
        null,
        null,
        new SqlNodeList(partition, at),
        new SqlNodeList(order, at),
        SqlLiteral.createBoolean(frame != null && frame.isRows(), at),
        frame == null ? null : frame.getLowerBound(),
        frame == null ? null : frame.getUpperBound(),
        null,
        frame == null ? SqlWindow.createExcludeNoOthers(at) : frame.getExclude(),
        at);
  }
}
