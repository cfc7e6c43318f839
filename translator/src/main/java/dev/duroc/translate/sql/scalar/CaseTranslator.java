package dev.duroc.translate.sql.scalar;

import com.google.common.collect.ImmutableList;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.translate.sql.query.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** CASE, in SQL's sense and in Pig's. */
public record CaseTranslator(ExprBuilder sql) {
  /** Pig's choice, which is null as soon as a test is. There is one more result than tests. */
  public Expr strict(List<Expr> tests, List<Expr> results) {
    List<Expr> values = new PigCastTranslator(sql).alike(results);
    Expr otherwise = values.get(tests.size());
    List<Expr> branches = new ArrayList<>();
    Set<Expr> guarded = new HashSet<>();
    for (int i = 0; i < tests.size(); i++) {
      Expr test = tests.get(i);
      Expr cause = causeOfNull(test);
      boolean last = i == tests.size() - 1;
      if (test.isNeverNull() || guarded.contains(cause) || (last && isNull(otherwise))) {
        branches.addAll(List.of(test, values.get(i)));
      } else if (last) {
        sql.note("In Pig a choice is NULL if its test is, so there is no ELSE.");
        branches.addAll(
            List.of(test, values.get(i), ScalarOperatorTranslator.not(test), otherwise));
        return of(branches, Expr.nullOf(otherwise.kind()));
      } else if (tests.subList(i, tests.size()).stream()
              .map(CaseTranslator::causeOfNull)
              .allMatch(cause::equals)
          && isNull(otherwise)) {
        branches.addAll(List.of(test, values.get(i)));
      } else {
        sql.note("In Pig a choice is NULL as soon as one of its tests is.");
        guarded.add(cause);
        branches.addAll(
            List.of(
                ScalarOperatorTranslator.isNull(cause),
                Expr.nullOf(otherwise.kind()),
                test,
                values.get(i)));
      }
      if (test instanceof Expr.Form form && form.template().equals("$0 IS NULL")) {
        guarded.add(form.operands().get(0));
      }
    }
    return of(branches, otherwise);
  }

  /** SQL's CASE, given a test and then a result for each branch. */
  public static Expr of(List<Expr> branches, Expr otherwise) {
    if (branches.size() == 2
        && ScalarOperatorTranslator.isNull(otherwise).equals(branches.get(0))) {
      return coalesce(otherwise, branches.get(1));
    } else if (branches.size() == 2
        && ScalarOperatorTranslator.isNull(branches.get(1))
            .equals(ScalarOperatorTranslator.not(branches.get(0)))) {
      return coalesce(branches.get(1), otherwise);
    }
    List<Expr> results = new ArrayList<>(List.of(otherwise));
    StringBuilder template = new StringBuilder("CASE");
    for (int i = 0; i < branches.size(); i += 2) {
      template.append(" WHEN $").append(i).append(" THEN $").append(i + 1);
      results.add(branches.get(i + 1));
    }
    template.append(isNull(otherwise) ? "" : " ELSE $" + branches.size()).append(" END");
    List<Expr> operands = ImmutableList.<Expr>builder().addAll(branches).add(otherwise).build();
    TypeKind kind = otherwise.kind();
    Expr choice =
        new Expr.Form(
            kind, template.toString(), operands, results.stream().allMatch(Expr::isNeverNull));
    boolean untyped =
        results.stream().allMatch(CaseTranslator::isNull)
            || (kind == TypeKind.DOUBLE
                && results.stream().allMatch(Expr.Literal.class::isInstance));
    return untyped ? Expr.of(kind, "CAST($0 AS {" + kind.name() + "})", choice) : choice;
  }

  public static Expr coalesce(Expr value, Expr otherwise) {
    return value.isNeverNull()
        ? value
        : new Expr.Form(
            value.kind(), "COALESCE($0, $1)", List.of(value, otherwise), otherwise.isNeverNull());
  }

  /** What is null exactly when a test is. */
  private static Expr causeOfNull(Expr test) {
    return test instanceof Expr.Form form
            && form.template().matches("\\$0 ([<>=]+|LIKE) \\$1")
            && form.operands().get(1).isNeverNull()
        ? form.operands().get(0)
        : test;
  }

  private static boolean isNull(Expr value) {
    return value instanceof Expr.Literal literal && literal.value() == null;
  }
}
