package dev.duroc.translate.script;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.duroc.dialect.Dialect;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * A procedure of MySQL or SQL Server that only assigns, so that a call does nothing but give values
 * to the caller's variables.
 */
record InlineProcedure(String name, List<Parameter> parameters, List<ProceduralCode.Step> body) {
  /**
   * A parameter, with its default.
   *
   * @param reads whether it starts with the value of its argument
   * @param writes whether its argument may take its last value
   */
  record Parameter(VariableAssignment declaration, boolean reads, boolean writes) {}

  private static final String[] MODES = {"IN", "OUT", "INOUT", "OUTPUT"};

  /** Parses what follows a procedure's name in CREATE PROCEDURE. */
  static Optional<InlineProcedure> parse(String name, List<SqlToken> definition) {
    boolean enclosed = TokenLists.is(definition, 0, "(");
    int end = enclosed ? TokenLists.closing(definition, 0) : TokenLists.indexOf(definition, "AS");
    if (end >= definition.size() || definition.size() > ProceduralCode.MAX_TOKENS) {
      return Optional.empty();
    }
    List<Parameter> parameters = new ArrayList<>();
    for (List<SqlToken> item : TokenLists.split(definition.subList(enclosed ? 1 : 0, end))) {
      boolean modeFirst = TokenLists.is(item, 0, MODES);
      boolean modeLast = item.size() > 2 && Util.last(item).is("OUT", "OUTPUT");
      List<Optional<VariableAssignment>> declared =
          VariableAssignment.declarations(
              modeFirst ? Util.skip(item) : modeLast ? Util.skipLast(item) : item);
      if (declared.size() != 1 || declared.get(0).isEmpty()) {
        return Optional.empty();
      }
      parameters.add(
          new Parameter(
              declared.get(0).orElseThrow(),
              !item.get(0).is("OUT"),
              modeLast || item.get(0).is("OUT", "INOUT")));
    }
    int start = end + (enclosed && TokenLists.is(definition, end + 1, "AS") ? 2 : 1);
    return Optional.of(
        new InlineProcedure(name, parameters, ProceduralCode.steps(Util.skip(definition, start))));
  }

  /**
   * The values that a call leaves in the caller's variables, unless some are not known.
   *
   * @param status the variable that takes what the procedure returns, or the empty string
   */
  Optional<Map<String, String>> call(
      List<List<SqlToken>> arguments, String status, Bindings caller) {
    Bindings scope = caller.inside(name);
    Map<String, String> targets = new HashMap<>();
    Set<String> given = new HashSet<>();
    for (int i = 0; i < arguments.size(); i++) {
      List<SqlToken> item = arguments.get(i);
      boolean named =
          item.get(0).span().dialect() == Dialect.SQLSERVER && TokenLists.is(item, 2, "=");
      int index =
          named
              ? Iterables.indexOf(
                  parameters, each -> each.declaration().name().equals(TokenLists.name(item, 0)))
              : i;
      if (index < 0 || index >= parameters.size()) {
        return Optional.empty();
      }
      Parameter parameter = parameters.get(index);
      boolean marked = item.size() > 2 && Util.last(item).is("OUT", "OUTPUT");
      List<SqlToken> value = item.subList(named ? 3 : 0, item.size() - (marked ? 1 : 0));
      String local = parameter.declaration().name();
      if (parameter.writes() && (marked || item.get(0).span().dialect() == Dialect.MYSQL)) {
        targets.put(TokenLists.text(value).toLowerCase(Locale.ROOT), local);
      }
      given.add(local);
      if (!scope.bind(
          local,
          TokenLists.text(parameter.declaration().type()),
          !parameter.reads() || caller.isNull(value) ? "NULL" : caller.expression(value))) {
        return Optional.empty();
      }
    }
    boolean complete =
        parameters.stream()
            .map(Parameter::declaration)
            .allMatch(
                each ->
                    given.contains(each.name()) || (!each.value().isEmpty() && scope.assign(each)));
    return complete
        ? run(scope)
            .map(
                returned -> {
                  Map<String, String> values =
                      new HashMap<>(Maps.transformValues(targets, scope::valueOf));
                  if (!status.isEmpty()) {
                    values.put(status, Bindings.converted(returned, "INT"));
                  }
                  return values;
                })
        : Optional.empty();
  }

  /** Carries out the assignments, and returns the value of RETURN. */
  private Optional<String> run(Bindings scope) {
    for (ProceduralCode.Step step : body) {
      if (step instanceof ProceduralCode.Return result && !result.value().isEmpty()) {
        return Optional.of("COALESCE(" + scope.expression(result.value()) + ", 0)");
      } else if (step instanceof ProceduralCode.Return) {
        break;
      } else if (!(step instanceof ProceduralCode.Assign assign
          && assign.assignments().stream().allMatch(scope::assign))) {
        return Optional.empty();
      }
    }
    return Optional.of("0");
  }
}
