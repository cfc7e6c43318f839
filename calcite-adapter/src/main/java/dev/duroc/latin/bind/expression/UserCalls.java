package dev.duroc.latin.bind.expression;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.plan.Node;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Binds a call of a function that the {@link Extensions} have. */
final class UserCalls {
  private UserCalls() {}

  /**
   * INVOKE is a function that is made with the method's name. Any receiver is its first argument.
   */
  static Value invoke(Scope scope, Expression.Invoke call, ExpressionBinder expressions) {
    FunctionSpec function =
        new FunctionSpec(
            call.span(),
            new Name(call.span(), "INVOKE"),
            ImmutableList.of(Text.of(call.method().text())));
    List<Expression> arguments =
        Stream.concat(Stream.ofNullable(call.receiver()), call.arguments().stream()).toList();
    return bind(scope, function, expressions.expand(arguments), call.span());
  }

  static Value bind(Scope scope, FunctionSpec written, List<Value> arguments, Span span) {
    Schema schema =
        arguments.stream().anyMatch(Value::spread)
            ? null
            : Schema.of(Lists.transform(arguments, Value::field));
    boolean grouped = !scope.isNested() && scope.relation().node() instanceof Node.Group;
    UserFunction function =
        scope
            .environment()
            .extensions()
            .function(new Extensions.Call(written, schema, grouped, span))
            .orElseThrow(
                () -> Diagnostic.unsupported(written.name().text()).at(span).toException());
    List<Value> cast = new ArrayList<>(arguments);
    for (int i = 0; i < function.parameters().size(); i++) {
      Value argument = arguments.get(i);
      cast.set(i, argument.with(Coercion.to(function.parameters().get(i), argument.term())));
    }
    PigType type = function.result().type();
    UserFunction.Steps steps = function.steps();
    Term call =
        steps != null && cast.size() == 1 && cast.get(0).kind() == Kind.BAG
            ? new Term.Algebraic(function.routine(), steps, cast.get(0).term(), type)
            : Term.apply(function.routine(), type, Value.tuple(cast));
    return new Value(call, function.result().name(), span);
  }
}
