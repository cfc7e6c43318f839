package dev.duroc.sqlparser;

import static dev.duroc.sqlparser.NodeFactory.token;

import dev.duroc.sqlparser.grammar.SqlBaseBaseVisitor;
import dev.duroc.sqlparser.grammar.SqlBaseParser.BeginContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.EndTransactionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.LockContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.ReleaseContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.RollbackToContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SavepointContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetConstraintsContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.SetTransactionContext;
import dev.duroc.sqlparser.grammar.SqlBaseParser.TransactionModeContext;
import dev.duroc.sqlparser.tree.TransactionStatement;
import dev.duroc.sqlparser.tree.TransactionStatement.Isolation;
import java.util.List;

/**
 * Builds BEGIN, COMMIT, ROLLBACK, and the statements about savepoints and a transaction's modes.
 */
final class TransactionBuilder extends SqlBaseBaseVisitor<TransactionStatement> {
  @Override
  public TransactionStatement visitBegin(BeginContext begin) {
    return new TransactionStatement.Begin(modes(begin.transactionMode()), begin.locks != null);
  }

  @Override
  public TransactionStatement visitEndTransaction(EndTransactionContext end) {
    return new TransactionStatement.End(
        token(end.end).is("COMMIT", "END"), end.chain != null && end.no == null);
  }

  @Override
  public TransactionStatement visitSavepoint(SavepointContext savepoint) {
    return new TransactionStatement.Savepoint(token(savepoint.label()));
  }

  @Override
  public TransactionStatement visitRelease(ReleaseContext release) {
    return new TransactionStatement.Release(token(release.label()));
  }

  @Override
  public TransactionStatement visitRollbackTo(RollbackToContext rollback) {
    return new TransactionStatement.RollbackTo(token(rollback.label()));
  }

  @Override
  public TransactionStatement visitSetTransaction(SetTransactionContext set) {
    return new TransactionStatement.SetModes(modes(set.transactionMode()), set.session != null);
  }

  @Override
  public TransactionStatement visitSetConstraints(SetConstraintsContext set) {
    return new TransactionStatement.SetConstraints(
        set.qualifiedName().stream().map(name -> token(name.stop)).toList(),
        token(set.timing).is("DEFERRED"));
  }

  @Override
  public TransactionStatement visitLock(LockContext lock) {
    return new TransactionStatement.Lock();
  }

  private static TransactionStatement.Modes modes(List<TransactionModeContext> modes) {
    Isolation isolation = null;
    Boolean readOnly = null;
    for (TransactionModeContext mode : modes) {
      if (mode.access != null) {
        readOnly = token(mode.access).is("ONLY");
      } else if (mode.label() != null && !token(mode.label()).is("COMMITTED", "UNCOMMITTED")) {
        throw SqlSyntaxErrors.expected("COMMITTED or UNCOMMITTED", token(mode.label()));
      } else if (mode.level != null) {
        isolation =
            switch (NodeFactory.upperCase(mode.level)) {
              case "SERIALIZABLE" -> Isolation.SERIALIZABLE;
              case "REPEATABLE" -> Isolation.REPEATABLE_READ;
              default -> Isolation.READ_COMMITTED;
            };
      }
    }
    return new TransactionStatement.Modes(isolation, readOnly);
  }
}
