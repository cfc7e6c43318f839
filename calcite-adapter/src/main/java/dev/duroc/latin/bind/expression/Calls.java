package dev.duroc.latin.bind.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.builtin.Aggregation;
import dev.duroc.builtin.Builtin;
import dev.duroc.builtin.Builtins;
import dev.duroc.builtin.Casts;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.Spelling;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds one call of a function, which is {@code function} once any DEFINE is looked through. */
public record Calls(Scope scope, Expression.Call call, FunctionSpec function) {

  /** Where Pig answers null for a pattern that does not compile, and does not fail. */
  private static final Set<String> FORGIVING = Set.of("REPLACE", "STRSPLIT", "STRSPLITTOBAG");

  /** What Pig calls the functions that people know from elsewhere. */
  private static final ImmutableMap<String, String> PIG_WORDS =
      ImmutableMap.<String, String>builder()
          .put("LENGTH", "SIZE")
          .put("LEN", "SIZE")
          .put("SUBSTR", "SUBSTRING")
          .put("SPLIT", "STRSPLIT")
          .put("MEAN", "AVG")
          .put("AVERAGE", "AVG")
          .put("YEAR", "GetYear")
          .put("MONTH", "GetMonth")
          .put("DAY", "GetDay")
          .put("NOW", "CurrentTime")
          .put("UCASE", "UPPER")
          .put("LCASE", "LOWER")
          .put("DATEDIFF", "DaysBetween")
          .put("INSTR", "INDEXOF")
          .buildOrThrow();

  Value bind(ExpressionBinder expressions) {
    String name = Builtins.canonical(function.name().text());
    Optional<Aggregation> aggregation = Aggregation.named(name);
    Extensions extensions = scope.environment().extensions();
    if (!Builtins.has(name) || extensions.hides(function.name().text())) {
      if (!extensions.has(function)) {
        throw unknown(name).toException();
      }
      return UserCalls.bind(scope, function, expressions.expand(call.arguments()), call.span());
    }
    requireOptions(
        name.equals("PluckTuple")
            ? 2
            : Builtins.signatures(name).stream().mapToInt(Builtin::options).max().orElse(0));
    List<Value> arguments = expressions.expand(call.arguments());
    scope.environment().pigRules().arguments(name, arguments);
    Span span = call.span();
    if (aggregation.isPresent()) {
      return Value.unnamed(new Folds(scope, call).bind(aggregation.get(), arguments), span);
    } else if (name.equals("TOTUPLE")) {
      return Value.unnamed(Value.tuple(arguments), span);
    } else if (name.equals("PluckTuple")) {
      return new Value(Value.tuple(pluck(arguments)), "plucked", span);
    } else if (arguments.size() == 1
        && arguments.get(0).kind() == Kind.BAG
        && (name.equals("SIZE") || name.equals("IsEmpty"))) {
      Term size = new Term.Fold(Aggregation.COUNT_STAR, arguments.get(0).term(), LONG);
      return Value.unnamed(
          name.equals("SIZE")
              ? size
              : Term.apply(SqlStdOperatorTable.EQUALS, BOOLEAN, size, Constants.of(0L)),
          span);
    } else if (name.startsWith("ROUND") && !arguments.isEmpty()) {
      new Operations(scope).warnOfLostFraction(arguments.get(0), "it is rounded");
    }
    Value result = builtin(name, arguments, options(), span);
    return arguments.size() > 1 && (FORGIVING.contains(name) || name.startsWith("REGEX_"))
        ? checkPattern(name, arguments.get(1), result)
        : result;
  }

  /** Calls a builtin that has a signature. */
  public static Value builtin(String name, List<Value> arguments, Span span) {
    return builtin(name, arguments, ImmutableList.of(), span);
  }

  private static Value builtin(
      String name, List<Value> arguments, ImmutableList<String> options, Span span) {
    for (Value argument : arguments) {
      if (argument.spread()) {
        throw Diagnostic.unsupported("giving " + name + " a number of fields that is not known")
            .at(argument.span())
            .fix("give the relation a schema, or close the range, as in `$0..$3`")
            .toException();
      }
    }
    Builtin builtin =
        Builtins.choose(name, Lists.transform(arguments, Value::kind))
            .orElseThrow(() -> misfit(name, arguments, span));
    List<Value> cast = new ArrayList<>();
    for (Value argument : arguments) {
      Kind wanted = builtin.parameter(cast.size()).kind();
      cast.add(wanted == null ? argument : argument.with(Coercion.to(wanted, argument.term())));
    }
    Field result = builtin.result().apply(Lists.transform(cast, Value::field));
    return new Value(
        Term.apply(builtin.routine(options).at(span), result.type(), Value.terms(cast)),
        result.name(),
        span);
  }

  private static DurocException misfit(String name, List<Value> arguments, Span span) {
    List<Builtin> signatures = Builtins.signatures(name);
    String usage =
        signatures.stream().map(signature -> "`" + signature + "`").collect(joining(" or "));
    Builtin nearest =
        signatures.stream()
            .filter(signature -> signature.takes(arguments.size()))
            .findFirst()
            .orElse(null);
    if (nearest == null) {
      return TypeErrors.mismatch(
              name
                  + " cannot take "
                  + arguments.size()
                  + (arguments.size() == 1 ? " argument" : " arguments"),
              span)
          .fix(
              name.equals("ROUND") && arguments.size() == 2
                  ? "to keep decimal places, write `ROUND_TO`"
                  : "call it as " + usage)
          .toException();
    }
    for (int i = 0; i < arguments.size(); i++) {
      Value argument = arguments.get(i);
      Kind wanted = nearest.parameter(i).kind();
      if (wanted != null && !Builtins.converts(argument.kind(), wanted)) {
        boolean castable = Casts.allows(argument.type(), PigType.of(wanted));
        String text = argument.span().text();
        String cast =
            "cast it: `("
                + wanted
                + ")"
                + (text.matches("[\\w:$.]+(\\(.*\\))?") ? text : "(" + text + ")")
                + "`";
        return TypeErrors.needs(
            name,
            wanted == Kind.BYTEARRAY ? "a bag or a map" : wanted.withArticle(),
            argument,
            wanted == Kind.DATETIME && argument.kind() == Kind.CHARARRAY
                ? "read it as a date: `ToDate(" + text + ", 'yyyy-MM-dd')`"
                : castable
                    ? cast
                    : argument.kind() == Kind.BAG
                        ? "call "
                            + name
                            + " in a FOREACH before the GROUP, or FLATTEN the bag first"
                        : "call it as " + usage);
      }
    }
    throw new IllegalStateException(nearest + " fits after all");
  }

  private Value checkPattern(String name, Value pattern, Value result) {
    Diagnostic mistake = Patterns.check(pattern).orElse(null);
    if (mistake == null) {
      return result;
    } else if (!FORGIVING.contains(name)) {
      throw mistake.toException();
    }
    scope
        .environment()
        .warn(
            new Diagnostic(
                ErrorCode.WARNING,
                mistake.summary() + ", so " + name + " gives null",
                mistake.span(),
                mistake.cause(),
                mistake.fix()));
    return result.with(new Term.Constant(null, result.type()));
  }

  /** The fields whose names start with a prefix or match it, or with {@code 'false'} the others. */
  private List<Value> pluck(List<Value> arguments) {
    List<String> options = options();
    if (options.isEmpty() || arguments.stream().anyMatch(Value::spread)) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "PluckTuple needs a prefix and fields with names")
          .at(call.span())
          .fix(
              "write `DEFINE pluck PluckTuple('prefix');` and call `pluck(*)` on a relation with a schema")
          .toException();
    }
    String prefix = options.get(0);
    Patterns.check(Value.unnamed(Constants.of(prefix), function.arguments().get(0).span()))
        .ifPresent(Patterns::fail);
    boolean keep = options.size() == 1 || Boolean.parseBoolean(options.get(1));
    return arguments.stream()
        .filter(
            field ->
                keep
                    == (field.name() != null
                        && (field.name().startsWith(prefix) || field.name().matches(prefix))))
        .toList();
  }

  private ImmutableList<String> options() {
    return function.arguments().stream().map(Text::value).collect(toImmutableList());
  }

  private void requireOptions(int most) {
    if (function.arguments().size() > most) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "this DEFINE gives " + function.name() + " too many arguments")
          .at(function.arguments().get(most).span())
          .fix(
              most == 0
                  ? "give the arguments where the function is called"
                  : "keep the first " + most)
          .toException();
    }
  }

  private Diagnostic unknown(String name) {
    Span span = function.name().span();
    Set<String> known = new TreeSet<>(Builtins.names());

    known.addAll(scope.environment().extensions().names());
    known.addAll(scope.environment().functionNames());

    Diagnostic error =
        Diagnostic.error(ErrorCode.UNKNOWN_FUNCTION, "no function named `" + name + "`").at(span);
    if (known.stream().anyMatch(name::equalsIgnoreCase)) {
      error = error.because("function names are case-sensitive");
    }
    String upper = name.toUpperCase(Locale.ROOT);
    List<String> arguments = Lists.transform(call.arguments(), argument -> argument.span().text());
    if (Set.of("COALESCE", "NVL", "IFNULL").contains(upper) && arguments.size() == 2) {
      return error.fix(
          "write `(%1$s IS NULL ? %2$s : %1$s)`".formatted(arguments.get(0), arguments.get(1)));
    } else if (Set.of("IF", "IIF").contains(upper) && arguments.size() == 3) {
      return error.fix("write `(%s ? %s : %s)`".formatted(arguments.toArray()));
    }
    String pigWord = PIG_WORDS.get(upper);
    return error.fix(
        Spelling.suggest(
            requireNonNullElse(pigWord, name),
            known,
            name.contains(".")
                ? "REGISTER the jar or the script that holds it"
                : "use one of Pig's builtins, such as COUNT, SUM or CONCAT"));
  }
}
