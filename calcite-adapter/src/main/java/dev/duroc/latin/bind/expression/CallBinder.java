package dev.duroc.latin.bind.expression;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static dev.duroc.builtin.type.PigType.BOOLEAN;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.Builtin;
import dev.duroc.builtin.BuiltinRegistry;
import dev.duroc.builtin.PigCasts;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** Binds one function call. {@code function} is the callee after resolving any DEFINE alias. */
public record CallBinder(Scope scope, Expression.Call call, FunctionSpec function) {

  /**
   * The functions for which Pig returns null, instead of failing, on an invalid regular expression.
   */
  private static final Set<String> NULL_ON_INVALID_REGEX =
      Set.of("REPLACE", "STRSPLIT", "STRSPLITTOBAG");

  /** Pig's equivalents of function names from other languages, for suggestions. */
  private static final ImmutableMap<String, String> PIG_EQUIVALENTS =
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

  NamedExpression bind(ExpressionBinder expressions) {
    String name = BuiltinRegistry.canonical(function.name().text());
    Optional<BagAggregate> aggregation = BagAggregate.named(name);
    UserCodeResolver userCode = scope.environment().userCode();
    if (!BuiltinRegistry.has(name) || userCode.shadows(function.name().text())) {
      if (!userCode.has(function)) {
        throw unknown(name).toException();
      }
      return UdfCallBinder.bind(scope, function, expressions.expand(call.arguments()), call.span());
    }
    checkOptionCount(
        name.equals("PluckTuple")
            ? 2
            : BuiltinRegistry.signatures(name).stream()
                .mapToInt(Builtin::maxDefineArguments)
                .max()
                .orElse(0));
    List<NamedExpression> arguments = expressions.expand(call.arguments());
    scope.environment().compatibility().checkArguments(name, arguments);
    Span span = call.span();
    if (aggregation.isPresent()) {
      return NamedExpression.unnamed(
          new AggregateCallBinder(scope, call).bind(aggregation.get(), arguments), span);
    } else if (name.equals("TOTUPLE")) {
      return NamedExpression.unnamed(NamedExpression.tuple(arguments), span);
    } else if (name.equals("PluckTuple")) {
      return new NamedExpression(NamedExpression.tuple(pluck(arguments)), "plucked", span);
    } else if (arguments.size() == 1
        && arguments.get(0).kind() == TypeKind.BAG
        && (name.equals("SIZE") || name.equals("IsEmpty"))) {
      BoundExpression size =
          new BoundExpression.Aggregate(
              BagAggregate.COUNT_STAR, arguments.get(0).expression(), LONG);
      return NamedExpression.unnamed(
          name.equals("SIZE")
              ? size
              : BoundExpression.apply(
                  SqlStdOperatorTable.EQUALS, BOOLEAN, size, LiteralBinder.of(0L)),
          span);
    } else if (name.startsWith("ROUND") && !arguments.isEmpty()) {
      new OperationBinder(scope).warnOfIntegerDivision(arguments.get(0), "it is rounded");
    }
    NamedExpression result = builtin(name, arguments, options(), span);
    return arguments.size() > 1
            && (NULL_ON_INVALID_REGEX.contains(name) || name.startsWith("REGEX_"))
        ? checkPattern(name, arguments.get(1), result)
        : result;
  }

  /** Binds a call of a builtin by choosing among its signatures. */
  public static NamedExpression builtin(String name, List<NamedExpression> arguments, Span span) {
    return builtin(name, arguments, ImmutableList.of(), span);
  }

  private static NamedExpression builtin(
      String name, List<NamedExpression> arguments, ImmutableList<String> options, Span span) {
    for (NamedExpression argument : arguments) {
      if (argument.spread()) {
        throw Diagnostic.unsupported("giving " + name + " an unknown number of fields")
            .at(argument.span())
            .fix("give the relation a schema, or close the range, as in `$0..$3`")
            .toException();
      }
    }
    Builtin builtin =
        BuiltinRegistry.resolveOverload(name, Lists.transform(arguments, NamedExpression::kind))
            .orElseThrow(() -> signatureMismatch(name, arguments, span));
    List<NamedExpression> cast = new ArrayList<>();
    for (NamedExpression argument : arguments) {
      TypeKind wanted = builtin.parameter(cast.size()).kind();
      cast.add(
          wanted == null
              ? argument
              : argument.with(PigTypeCoercion.to(wanted, argument.expression())));
    }
    Field result = builtin.result().apply(Lists.transform(cast, NamedExpression::field));
    return new NamedExpression(
        BoundExpression.apply(
            builtin.operator(options).at(span), result.type(), NamedExpression.expressions(cast)),
        result.name(),
        span);
  }

  private static DurocException signatureMismatch(
      String name, List<NamedExpression> arguments, Span span) {
    List<Builtin> signatures = BuiltinRegistry.signatures(name);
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
      NamedExpression argument = arguments.get(i);
      TypeKind wanted = nearest.parameter(i).kind();
      if (wanted != null && !BuiltinRegistry.isCoercible(argument.kind(), wanted)) {
        boolean castable = PigCasts.allows(argument.type(), PigType.of(wanted));
        String text = argument.span().text();
        String cast =
            "cast it: `("
                + wanted
                + ")"
                + (text.matches("[\\w:$.]+(\\(.*\\))?") ? text : "(" + text + ")")
                + "`";
        return TypeErrors.needs(
            name,
            wanted == TypeKind.BYTEARRAY ? "a bag or a map" : wanted.withArticle(),
            argument,
            wanted == TypeKind.DATETIME && argument.kind() == TypeKind.CHARARRAY
                ? "read it as a date: `ToDate(" + text + ", 'yyyy-MM-dd')`"
                : castable
                    ? cast
                    : argument.kind() == TypeKind.BAG
                        ? "call "
                            + name
                            + " in a FOREACH before the GROUP, or FLATTEN the bag first"
                        : "call it as " + usage);
      }
    }
    throw new IllegalStateException(nearest + " fits after all");
  }

  private NamedExpression checkPattern(
      String name, NamedExpression pattern, NamedExpression result) {
    Diagnostic error = RegexValidator.check(pattern).orElse(null);
    if (error == null) {
      return result;
    } else if (!NULL_ON_INVALID_REGEX.contains(name)) {
      throw error.toException();
    }
    scope
        .environment()
        .warn(
            new Diagnostic(
                ErrorCode.WARNING,
                error.summary() + ", so " + name + " gives null",
                error.span(),
                error.cause(),
                error.fix()));
    return result.with(new BoundExpression.Constant(null, result.type()));
  }

  /**
   * Binds PluckTuple: keeps the fields whose names start with or match the prefix or, with {@code
   * 'false'}, the other fields.
   */
  private List<NamedExpression> pluck(List<NamedExpression> arguments) {
    List<String> options = options();
    if (options.isEmpty() || arguments.stream().anyMatch(NamedExpression::spread)) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "PluckTuple needs a prefix and fields with names")
          .at(call.span())
          .fix(
              "write `DEFINE pluck PluckTuple('prefix');` and call `pluck(*)` on a relation with a schema")
          .toException();
    }
    String prefix = options.get(0);
    RegexValidator.check(
            NamedExpression.unnamed(LiteralBinder.of(prefix), function.arguments().get(0).span()))
        .ifPresent(RegexValidator::fail);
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
    return function.arguments().stream().map(StringLiteral::value).collect(toImmutableList());
  }

  private void checkOptionCount(int max) {
    if (function.arguments().size() > max) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT,
              "this DEFINE gives " + function.name() + " too many arguments")
          .at(function.arguments().get(max).span())
          .fix(
              max == 0
                  ? "give the arguments where the function is called"
                  : "keep the first " + max)
          .toException();
    }
  }

  private Diagnostic unknown(String name) {
    Span span = function.name().span();
    Set<String> known = new TreeSet<>(BuiltinRegistry.names());

    known.addAll(scope.environment().userCode().names());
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
    String pigEquivalent = PIG_EQUIVALENTS.get(upper);
    return error.fix(
        SpellingSuggester.suggest(
            requireNonNullElse(pigEquivalent, name),
            known,
            name.contains(".")
                ? "REGISTER the jar or the script that holds it"
                : "use one of Pig's builtins, such as COUNT, SUM or CONCAT"));
  }
}
