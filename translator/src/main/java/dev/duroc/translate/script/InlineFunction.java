package dev.duroc.translate.script;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Span;
import dev.duroc.dialect.Feature;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * A function of MySQL or SQL Server whose call can be replaced by an expression or a subquery. Its
 * body may declare, assign, branch with IF and return, but not loop.
 */
record InlineFunction(
    String name, List<VariableAssignment> parameters, String resultType, List<SqlToken> body) {
  private static final String[] STATEMENT_STARTS = {
    ";", "BEGIN", "END", "ELSE", "ELSEIF", "THEN", "IF", "SET", "DECLARE", "SELECT", "RETURN",
    "WHILE", "PRINT", "EXEC", "EXECUTE", "INSERT", "UPDATE", "DELETE", "GOTO"
  };

  /** The most blocks and IFs that are open at once. */
  private static final int MAX_DEPTH = 32;

  private static final int MAX_TOKENS = 2000;

  private sealed interface Step {}

  private record Assign(List<VariableAssignment> assignments) implements Step {}

  private record Branch(List<SqlToken> condition, List<Step> then, List<Step> otherwise)
      implements Step {}

  private record Return(List<SqlToken> value) implements Step {}

  private record Unsupported() implements Step {}

  /** Parses what follows a function's name in CREATE FUNCTION. */
  static Optional<InlineFunction> parse(String name, List<SqlToken> definition) {
    int close = TokenLists.closing(definition, 0);
    if (definition.size() > MAX_TOKENS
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
      if (mayBeCaptured(arguments.get(i), caller)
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
        : evaluate(new Reader(body).steps(0), scope)
            .map(value -> Bindings.converted(value, resultType));
  }

  /**
   * Whether a column in an argument could be taken for one of the tables that the function reads.
   */
  private boolean mayBeCaptured(List<SqlToken> argument, Bindings caller) {
    Set<String> own = TokenLists.names(body);
    if (!own.contains("select") && Collections.disjoint(own, caller.functions().keySet())) {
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

  /** The value that some statements return, with CASE for their branches. */
  private static Optional<String> evaluate(List<Step> steps, Bindings scope) {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step instanceof Return result) {
        return Optional.of(scope.expression(result.value()));
      } else if (step instanceof Branch branch) {
        List<Step> rest = Util.skip(steps, i + 1);
        String condition = scope.expression(branch.condition());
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

  /** Reads the statements of a body. */
  private static final class Reader {
    private final boolean hasSemicolons;
    private List<SqlToken> rest;

    Reader(List<SqlToken> body) {
      this.rest = body;
      this.hasSemicolons =
          !body.isEmpty() && !body.get(0).span().dialect().has(Feature.OPTIONAL_SEMICOLONS);
    }

    /** Reads up to the end of a block or a branch. */
    List<Step> steps(int depth) {
      List<Step> steps = new ArrayList<>();
      while (!rest.isEmpty() && !rest.get(0).is("END", "ELSE", "ELSEIF")) {
        steps.addAll(statement(depth));
      }
      return steps;
    }

    private List<Step> statement(int depth) {
      if (accept(";")) {
        return List.of();
      } else if (depth < MAX_DEPTH && accept("BEGIN")) {
        List<Step> block = steps(depth + 1);
        return accept("END") ? block : unsupported();
      } else if (depth < MAX_DEPTH && accept("IF")) {
        return branch(depth + 1);
      } else if (accept("RETURN")) {
        return List.of(new Return(phrase()));
      }
      return VariableAssignment.parse(phrase())
          .<List<Step>>map(assignments -> List.of(new Assign(assignments)))
          .orElseGet(this::unsupported);
    }

    private List<Step> branch(int depth) {
      List<SqlToken> condition = phrase();
      if (!hasSemicolons) {
        List<Step> then = statement(depth);
        accept(";");
        return List.of(new Branch(condition, then, accept("ELSE") ? statement(depth) : List.of()));
      }
      List<Step> then = accept("THEN") && depth < MAX_DEPTH ? steps(depth) : unsupported();
      if (accept("ELSEIF")) {
        return List.of(new Branch(condition, then, branch(depth + 1)));
      }
      List<Step> otherwise = accept("ELSE") ? steps(depth) : List.of();
      return accept("END") && accept("IF")
          ? List.of(new Branch(condition, then, otherwise))
          : unsupported();
    }

    /** Takes the next token, and the others up to the next statement. */
    private List<SqlToken> phrase() {
      int first = TokenLists.is(rest, 0, "SET", "DECLARE", "SELECT") ? 1 : 0;
      int end =
          first
              + TokenLists.indexOf(
                  Util.skip(rest, first),
                  hasSemicolons ? new String[] {";", "THEN", "END"} : STATEMENT_STARTS);
      List<SqlToken> phrase = rest.subList(0, end);
      rest = Util.skip(rest, end);
      return phrase;
    }

    private List<Step> unsupported() {
      rest = List.of();
      return List.of(new Unsupported());
    }

    @CanIgnoreReturnValue
    private boolean accept(String word) {
      boolean found = TokenLists.is(rest, 0, word);
      rest = Util.skip(rest, found ? 1 : 0);
      return found;
    }
  }
}
