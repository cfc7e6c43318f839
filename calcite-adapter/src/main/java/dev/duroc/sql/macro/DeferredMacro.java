package dev.duroc.sql.macro;

import java.util.function.BiFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.SqlOperandCountRanges;

/**
 * A call of a macro that cannot be expanded until its arguments have types. It stays in the tree,
 * so that Calcite resolves names and matches group keys in what the user wrote. Its expansion gives
 * its type, and is converted in its place.
 */
public final class DeferredMacro extends SqlSpecialOperator {
  private final BiFunction<SqlCall, TypedScope, SqlNode> expansion;

  DeferredMacro(String name, BiFunction<SqlCall, TypedScope, SqlNode> expansion) {
    super(name, SqlKind.OTHER);
    this.expansion = expansion;
  }

  public static boolean isCalledBy(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator() instanceof DeferredMacro;
  }

  public SqlNode expand(SqlCall call, TypedScope scope) {
    return expansion.apply(call, scope);
  }

  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return SqlOperandCountRanges.any();
  }

  @Override
  public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
    if (getName().startsWith("_")) {
      // A conversion is implicit, so a message shows only its operand.
      call.operand(0).unparse(writer, leftPrecedence, rightPrecedence);
    } else {
      SqlUtil.unparseFunctionSyntax(this, writer, call, false);
    }
  }
}
