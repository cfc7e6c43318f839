package dev.duroc.latin.bind.expression;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds a call of a UDF that the {@link UserCodeResolver} provides. */
final class UdfCallBinder {
  private UdfCallBinder() {}

  /**
   * Binds INVOKE as a UDF whose constructor takes the method name. The receiver, if any, is the
   * first argument.
   */
  static NamedExpression invoke(Scope scope, Expression.Invoke call, ExpressionBinder expressions) {
    FunctionSpec function =
        new FunctionSpec(
            call.span(),
            new Name(call.span(), "INVOKE"),
            ImmutableList.of(StringLiteral.of(call.method().text())));
    List<Expression> arguments =
        Stream.concat(Stream.ofNullable(call.receiver()), call.arguments().stream()).toList();
    return bind(scope, function, expressions.expand(arguments), call.span());
  }

  static NamedExpression bind(
      Scope scope, FunctionSpec written, List<NamedExpression> arguments, Span span) {
    Schema schema =
        arguments.stream().anyMatch(NamedExpression::spread)
            ? null
            : Schema.of(Lists.transform(arguments, NamedExpression::field));
    boolean grouped = !scope.isNested() && scope.relation().node() instanceof BoundOperator.Group;
    UserFunction function =
        scope
            .environment()
            .userCode()
            .function(new UserCodeResolver.Call(written, schema, grouped, span))
            .orElseThrow(
                () -> Diagnostic.unsupported(written.name().text()).at(span).toException());
    List<NamedExpression> cast = new ArrayList<>(arguments);
    for (int i = 0; i < function.parameters().size(); i++) {
      NamedExpression argument = arguments.get(i);
      cast.set(
          i,
          argument.with(PigTypeCoercion.to(function.parameters().get(i), argument.expression())));
    }
    PigType type = function.result().type();
    UserFunction.Steps steps = function.steps();
    BoundExpression call =
        steps != null && cast.size() == 1 && cast.get(0).kind() == TypeKind.BAG
            ? new BoundExpression.Algebraic(
                function.method(), steps, cast.get(0).expression(), type)
            : BoundExpression.apply(function.method(), type, NamedExpression.tuple(cast));
    return new NamedExpression(call, function.result().name(), span);
  }
}
