package dev.duroc.latin.bind.scope;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.Expression;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The fields and nested aliases that an expression can refer to.
 *
 * @param relation the input of the statement
 * @param target the alias that the statement defines, for suggested fixes that rewrite the
 *     statement
 * @param row the current row of that relation or, in a nested operator, the current tuple of its
 *     bag
 * @param label how error messages refer to the relation or bag that {@code row} comes from
 * @param defining the AS names of the GENERATE being bound, which that GENERATE cannot refer to
 */
public record Scope(
    Environment environment,
    BoundRelation relation,
    String target,
    BoundExpression.Row row,
    String label,
    ImmutableMap<String, Local> locals,
    ImmutableMap<String, Expression> defining) {

  /**
   * The value of an alias in a FOREACH block: the result of a nested operator or of an expression.
   */
  public record Local(NamedExpression value, boolean operator) {}

  public static Scope of(Environment environment, BoundRelation input) {
    return of(environment, input, null);
  }

  public static Scope of(Environment environment, BoundRelation input, @Nullable String target) {
    return new Scope(
        environment,
        input,
        requireNonNullElse(target, "result"),
        input.row(),
        label(input),
        ImmutableMap.of(),
        ImmutableMap.of());
  }

  public static String label(BoundRelation relation) {
    return relation.alias() == null ? "the relation in parentheses" : "`" + relation.alias() + "`";
  }

  /** The scope of a nested operator over {@code bag}. */
  public Scope inside(NamedExpression bag) {
    return new Scope(
        environment,
        relation,
        target,
        BoundExpression.Row.in(bag.expression()),
        bag.quoted(),
        locals,
        ImmutableMap.of());
  }

  public Scope with(String name, Local local) {
    return new Scope(
        environment,
        relation,
        target,
        row,
        label,
        ImmutableMap.<String, Local>builder().putAll(locals).put(name, local).buildKeepingLast(),
        defining);
  }

  public Scope whileDefining(ImmutableMap<String, Expression> names) {
    return new Scope(environment, relation, target, row, label, locals, names);
  }

  @Nullable
  public Schema schema() {
    return row.type().fields();
  }

  public boolean isNested() {
    return !row.equals(relation.row());
  }

  /**
   * Resolves a name. In a nested operator, the current tuple's fields take precedence over other
   * bags and the outer row's fields.
   */
  public Optional<NamedExpression> find(String name, Span span) {
    Local local = locals.get(name);
    if (isNested() && (local == null || local.operator)) {
      Optional<NamedExpression> inner = FieldResolver.find(row, name, label, span);
      if (inner.isPresent()) {
        return inner;
      }
    }
    return local != null
        ? Optional.of(local.value.at(span))
        : FieldResolver.find(relation.row(), name, label(relation), span);
  }
}
