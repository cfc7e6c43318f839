package dev.duroc.translate.script;

import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.translate.script.ProceduralCode.Assign;
import dev.duroc.translate.script.ProceduralCode.Branch;
import dev.duroc.translate.script.ProceduralCode.Return;
import dev.duroc.translate.script.ProceduralCode.Step;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.util.Util;

/**
 * A function of MySQL or SQL Server whose call can be replaced by an expression or a subquery. Its
 * body may declare, assign, branch with IF and return, but not loop.
 */
record InlineFunction(
    String name, List<VariableAssignment> parameters, String resultType, List<SqlToken> body) {
  /** Parses what follows a function's name in CREATE FUNCTION. */
  static Optional<InlineFunction> parse(String name, List<SqlToken> definition) {
    int close = TokenLists.closing(definition, 0);
    if (definition.size() > ProceduralCode.MAX_TOKENS
        || !TokenLists.is(definition, close + 1, "RETURNS")
        || TokenLists.nameLength(definition, close + 2) != 1) {
      return Optional.empty();
    }
    int typeEnd =
        TokenLists.is(definition, close + 3, "(")
            ? Math.min(TokenLists.closing(definition, close + 3) + 1, definition.size())
            : close + 3;
    List<SqlToken> rest = Util.skip(definition, typeEnd);
    int start = TokenLists.indexOf(rest, "BEGIN", "RETURN");
    List<Optional<VariableAssignment>> parameters =
        VariableAssignment.declarations(definition.subList(1, close));
    return parameters.stream().allMatch(Optional::isPresent)
            && TokenLists.indexOf(rest.subList(0, start), "NULL", "COLLATE", "CHARSET", "UNSIGNED")
                == start
        ? Optional.of(
            new InlineFunction(
                name,
                parameters.stream().map(Optional::orElseThrow).toList(),
                TokenLists.text(definition.subList(close + 2, typeEnd)),
                Util.skip(rest, start)))
        : Optional.empty();
  }

  boolean hasQuery() {
    return body.stream().anyMatch(token -> token.is("SELECT"));
  }

  boolean isTable() {
    return resultType.equalsIgnoreCase("TABLE");
  }

  /** The text that stands for a call, unless there is none. */
  Optional<String> call(List<List<SqlToken>> arguments, Bindings caller) {
    if (arguments.size() != parameters.size()) {
      return Optional.empty();
    }
    Bindings scope = caller.inside(name);
    for (int i = 0; i < arguments.size(); i++) {
      if (mayBeCaptured(parameters.get(i).name(), arguments.get(i), caller)
          || !scope.bind(
              parameters.get(i).name(),
              TokenLists.text(parameters.get(i).type()),
              caller.expression(arguments.get(i)))) {
        return Optional.empty();
      }
    }
    return isTable()
        ? Optional.of(
            scope.expression(Util.skip(body).stream().filter(token -> !token.is(";")).toList()))
        : evaluate(ProceduralCode.steps(body), scope)
            .map(value -> Bindings.converted(value, resultType));
  }

  /**
   * Whether a column in an argument could be taken for one of the tables that the function reads.
   */
  private boolean mayBeCaptured(String parameter, List<SqlToken> argument, Bindings caller) {
    Set<String> own = TokenLists.names(body);
    if (!reachesQuery(parameter) && Collections.disjoint(own, caller.functions().keySet())) {
      return false;
    }
    boolean qualified =
        argument.size() == 3
            && argument.get(1).is(".")
            && !own.contains(TokenLists.name(argument, 0))
            && Collections.disjoint(own, caller.functions().keySet());
    return !qualified
        && SqlLexer.tokenize(Span.of(caller.expression(argument), body.get(0).span().dialect()))
            .stream()
            .anyMatch(token -> token.isName() && !token.is("NULL"));
  }

  /** Whether a parameter's value may be written inside a query of the body. */
  private boolean reachesQuery(String parameter) {
    boolean assigns = body.stream().anyMatch(token -> token.is("DECLARE", "SET"));
    return IntStream.range(0, body.size())
        .filter(i -> body.get(i).is("SELECT"))
        .anyMatch(
            i ->
                assigns
                    || isTable()
                    || !TokenLists.is(body, i - 1, "(")
                    || TokenLists.names(body.subList(i, TokenLists.closing(body, i - 1)))
                        .contains(parameter)
                    || body.stream()
                        .anyMatch(token -> token.is("UNION", "INTERSECT", "EXCEPT", "WITH")));
  }

  /** The value that some statements return, with CASE for their branches. */
  private static Optional<String> evaluate(List<Step> steps, Bindings scope) {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step instanceof Return result) {
        return Optional.of(scope.expression(result.value()));
      } else if (step instanceof Branch branch) {
        List<Step> rest = Util.skip(steps, i + 1);
        String tested = scope.expression(branch.condition());
        String condition =
            branch.subject().isEmpty()
                ? tested
                : "(" + scope.expression(branch.subject()) + ") = (" + tested + ")";
        return evaluate(RelNodes.concat(branch.then(), rest), scope.copy())
            .flatMap(
                then ->
                    evaluate(RelNodes.concat(branch.otherwise(), rest), scope.copy())
                        .map(
                            otherwise ->
                                "CASE WHEN "
                                    + condition
                                    + " THEN "
                                    + then
                                    + " ELSE "
                                    + otherwise
                                    + " END"));
      } else if (!(step instanceof Assign assign
          && assign.assignments().stream().allMatch(scope::assign))) {
        break;
      }
    }
    return Optional.empty();
  }
}
