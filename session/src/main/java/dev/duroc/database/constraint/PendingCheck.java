package dev.duroc.database.constraint;

import dev.duroc.catalog.NamedConstraint;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.WriteTarget;
import dev.duroc.diagnostic.Diagnostic;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A key that breaks a constraint for now. Later rows of the statement or, if the constraint is
 * deferred, of the transaction may still mend it.
 *
 * @param tables those whose rows decide
 */
public record PendingCheck(
    NamedConstraint<?> constraint,
    List<WriteTarget> tables,
    Predicate<StatementContext> isBroken,
    Supplier<Diagnostic> error) {
  public void verify(StatementContext context) {
    if (isBroken.test(context)) {
      throw error.get().toException();
    }
  }
}
