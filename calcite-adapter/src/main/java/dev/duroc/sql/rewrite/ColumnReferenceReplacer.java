package dev.duroc.sql.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Replaces the unqualified names in an expression, except those in its subqueries. */
public final class ColumnReferenceReplacer extends SqlShuttle {
  private final Function<SqlIdentifier, SqlNode> replacement;

  private ColumnReferenceReplacer(Function<SqlIdentifier, SqlNode> replacement) {
    this.replacement = replacement;
  }

  public static SqlNode replace(SqlNode expression, Function<SqlIdentifier, SqlNode> replacement) {
    return requireNonNull(expression.accept(new ColumnReferenceReplacer(replacement)));
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    return name.isSimple() ? replacement.apply(name) : name;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    if (call.getKind() == SqlKind.AS) {
      call.setOperand(0, replace(call.operand(0), replacement));
      return call;
    }
    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
  }
}
