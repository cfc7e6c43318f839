package dev.duroc.sql.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.help.FunctionCategory;
import dev.duroc.help.FunctionDoc;
import dev.duroc.sql.function.base.FunctionDeclaration;
import dev.duroc.sql.function.base.FunctionFamily;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.cast.SqlCasts;
import dev.duroc.sql.function.date.CalendarFunctions;
import dev.duroc.sql.function.date.ClockFunctions;
import dev.duroc.sql.function.date.DateArithmetic;
import dev.duroc.sql.function.date.DateFunctions;
import dev.duroc.sql.function.date.ExtractFunctions;
import dev.duroc.sql.function.date.FormattingFunctions;
import dev.duroc.sql.function.date.IntervalFields;
import dev.duroc.sql.function.date.IntervalFunctions;
import dev.duroc.sql.function.date.TimeZoneFunctions;
import dev.duroc.sql.function.date.ZonedFunctions;
import dev.duroc.sql.function.json.JsonAccessFunctions;
import dev.duroc.sql.function.json.JsonBuildFunctions;
import dev.duroc.sql.function.json.JsonbEditFunctions;
import dev.duroc.sql.function.json.JsonbSearchFunctions;
import dev.duroc.sql.function.number.ArithmeticOperators;
import dev.duroc.sql.function.number.DecimalMath;
import dev.duroc.sql.function.number.DegreeFunctions;
import dev.duroc.sql.function.number.IntegerFunctions;
import dev.duroc.sql.function.number.MathFunctions;
import dev.duroc.sql.function.number.TrigonometricFunctions;
import dev.duroc.sql.function.regex.RegexFunctions;
import dev.duroc.sql.function.regex.RegexRewriteFunctions;
import dev.duroc.sql.function.regex.SimilarPatterns;
import dev.duroc.sql.function.text.ByteaEncodingFunctions;
import dev.duroc.sql.function.text.ByteaFunctions;
import dev.duroc.sql.function.text.EncodingFunctions;
import dev.duroc.sql.function.text.ExtractionFunctions;
import dev.duroc.sql.function.text.LikeOperators;
import dev.duroc.sql.function.text.QuoteFunctions;
import dev.duroc.sql.function.text.TextFunctions;
import dev.duroc.sql.function.text.UnicodeFunctions;
import dev.duroc.sqltype.TypeNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A scalar function or arithmetic operator, with all its overloads. Calls are type-checked by
 * PostgreSQL's rules: numbers widen, a quoted literal takes the required type, and nothing else is
 * converted implicitly.
 */
public final class ScalarFunction extends SqlFunction {
  private static final List<FunctionFamily> FAMILIES =
      List.of(
          ArithmeticOperators.family(),
          MathFunctions.family(),
          DecimalMath.family(),
          DegreeFunctions.family(),
          UnicodeFunctions.family(),
          TextFunctions.family(),
          LikeOperators.family(),
          DateArithmetic.family(),
          DateFunctions.family(),
          IntervalFunctions.family(),
          CalendarFunctions.family(),
          TimeZoneFunctions.family(),
          ExtractFunctions.family(),
          ClockFunctions.family(),
          ZonedFunctions.family(),
          IntervalFields.family(),
          FormattingFunctions.family(),
          RegexFunctions.family(),
          SimilarPatterns.family(),
          RegexRewriteFunctions.family(),
          EncodingFunctions.family(),
          QuoteFunctions.family(),
          ExtractionFunctions.family(),
          IntegerFunctions.family(),
          TrigonometricFunctions.family(),
          TrigonometricFunctions.familyFromJava(),
          ArrayFunctions.family(),
          ArraySearchFunctions.family(),
          ArrayShapeFunctions.family(),
          ConditionalFunctions.family(),
          SessionFunctions.family(),
          ByteaFunctions.family(),
          ByteaEncodingFunctions.family(),
          JsonAccessFunctions.family(),
          JsonBuildFunctions.family(),
          JsonbSearchFunctions.family(),
          JsonbEditFunctions.family());

  private static final Map<String, ScalarFunction> BY_NAME = index();

  private final ImmutableList<Overload> overloads;

  /** Where a volatile function is called. Copies of one call give the same value for a row. */
  private final Span place;

  private ScalarFunction(String name, List<Overload> overloads, Span place) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.overloads = ImmutableList.copyOf(overloads);
    this.place = place;
  }

  /** Finds a function by name or synonym, ignoring case. */
  public static Optional<ScalarFunction> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  /** Finds the function that returns, in an array, the rows of a set-returning function. */
  public static Optional<ScalarFunction> findSetReturning(String name) {
    return find("$" + name)
        .filter(
            function ->
                FAMILIES.stream()
                    .flatMap(family -> family.declarations().stream())
                    .anyMatch(
                        each ->
                            each.doc().isPresent() && each.target().equals(function.getName())));
  }

  public static ScalarFunction named(String name) {
    return requireNonNull(BY_NAME.get(name), name);
  }

  /**
   * The user-visible function names. Names that start with {@code $} are internal, and represent
   * SQL syntax.
   */
  public static Set<String> names() {
    return Sets.filter(BY_NAME.keySet(), name -> !name.startsWith("$"));
  }

  public static Multimap<FunctionCategory, FunctionDoc> help() {
    Multimap<FunctionCategory, FunctionDoc> help = ArrayListMultimap.create();
    for (FunctionFamily family : FAMILIES) {
      family
          .declarations()
          .forEach(each -> each.doc().ifPresent(one -> help.put(family.category(), one)));
    }
    return help;
  }

  /**
   * Returns the operator for one call in a query. No two calls of a volatile function are equal.
   */
  public ScalarFunction calledAt(Span where) {
    return isDeterministic() ? this : new ScalarFunction(getName(), overloads, where);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarFunction function
        && getName().equals(function.getName())
        && place.equals(function.place);
  }

  @Override
  public int hashCode() {
    return getName().hashCode() + place.start();
  }

  /** Builds a call for a plan, casting each argument that is not in its parameter's type family. */
  public RexNode call(
      RexBuilder builder, SqlParserPos at, RelDataType type, List<RexNode> arguments) {
    List<RelDataType> parameters =
        parameterTypes(builder.getTypeFactory(), RexUtil.types(arguments));
    List<RexNode> operands = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      RexNode operand = SqlCasts.implicit(builder, at, arguments.get(i), parameters.get(i));
      operands.add(
          printsAsLetter(arguments.get(i))
              ? firstLetter(builder, at, operand)
              : printsAsLetters(arguments.get(i))
                  ? named("$FIRST_LETTERS").call(builder, at, operand.getType(), List.of(operand))
                  : operand);
    }
    if (keepsFirstType(RexUtil.types(arguments))) {
      return builder.makeCall(
          at,
          type,
          SqlStdOperatorTable.CASE,
          List.of(
              builder.makeCall(SqlStdOperatorTable.EQUALS, operands),
              builder.makeNullLiteral(type),
              arguments.get(0)));
    } else if (getName().equals(IntervalFields.NAME)) {
      Optional<RexNode> constant = IntervalFields.fold(builder, at, type, operands);
      if (constant.isPresent()) {
        return constant.get();
      }
    }
    return builder.makeCall(
        at, type, getName().equals("COALESCE") ? SqlStdOperatorTable.COALESCE : this, operands);
  }

  /**
   * Whether an argument is a boolean that prints as {@code t} or {@code f}, as it does in
   * PostgreSQL's variadic string functions.
   */
  private boolean printsAsLetter(RexNode argument) {
    return TypeFamily.of(argument.getType()) == TypeFamily.BOOLEAN
        && overloads.stream()
            .anyMatch(o -> o.is(Overload.Trait.VARIADIC) && o.result() == TypeFamily.TEXT);
  }

  /** Whether an argument is an array of booleans whose elements print as {@code t} or {@code f}. */
  private boolean printsAsLetters(RexNode argument) {
    RelDataType element = argument.getType().getComponentType();
    return element != null
        && TypeFamily.of(element) == TypeFamily.BOOLEAN
        && (getName().equals("ARRAY_TO_STRING") || getName().equals("$VARIADIC_FORMAT"));
  }

  private static RexNode firstLetter(RexBuilder builder, SqlParserPos at, RexNode text) {
    return named("LEFT")
        .call(builder, at, text.getType(), List.of(text, builder.makeExactLiteral(BigDecimal.ONE)));
  }

  ImmutableList<Overload> overloads() {
    return overloads;
  }

  Optional<Overload> resolve(List<RelDataType> arguments) {
    return overloads.stream()
        .filter(overload -> overload.costOf(arguments) < TypeFamily.IMPOSSIBLE)
        .min(Comparator.comparingInt(overload -> overload.costOf(arguments)));
  }

  /** The types that the arguments must be coerced to. */
  List<RelDataType> parameterTypes(RelDataTypeFactory types, List<RelDataType> arguments) {
    Overload overload = resolve(arguments).orElseThrow(() -> mismatch(arguments));
    if (SmallintArithmetic.takes(getName(), arguments)) {
      return Collections.nCopies(arguments.size(), types.createSqlType(SqlTypeName.SMALLINT));
    } else if (overload.result() == TypeFamily.COMMON) {
      return Collections.nCopies(
          arguments.size(), ConditionalFunctions.commonType(getName(), types, arguments));
    }
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i ->
                switch (overload.parameter(i)) {
                  case COLLECTION -> arguments.get(i);
                  case ANY_AS_JSON ->
                      TypeFamily.of(arguments.get(i)) == TypeFamily.UNTYPED
                          ? TypeFamily.TEXT.toType(types)
                          : arguments.get(i);
                  case ARRAY -> TypeFamily.arrayOf(elementType(overload, types, arguments), types);
                  case ELEMENT -> elementType(overload, types, arguments);
                  default -> overload.parameter(i).toType(types);
                })
        .toList();
  }

  /** The common type of the elements of the ARRAY arguments and of the ELEMENT arguments. */
  private RelDataType elementType(
      Overload overload, RelDataTypeFactory types, List<RelDataType> arguments) {
    List<RelDataType> elements = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      RelDataType component = arguments.get(i).getComponentType();
      if (overload.parameter(i) == TypeFamily.ELEMENT) {
        elements.add(arguments.get(i));
      } else if (overload.parameter(i) == TypeFamily.ARRAY && component != null) {
        elements.add(component);
      }
    }
    return ConditionalFunctions.commonType(getName(), types, elements);
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    RelDataTypeFactory types = binding.getTypeFactory();
    List<RelDataType> arguments = binding.collectOperandTypes();
    Overload overload = resolve(arguments).orElseThrow(() -> mismatch(arguments));
    RelDataType type =
        switch (overload.result()) {
          case COMMON ->
              keepsFirstType(arguments)
                  ? arguments.get(0)
                  : ConditionalFunctions.commonType(getName(), types, arguments);
          case ARRAY -> TypeFamily.arrayOf(elementType(overload, types, arguments), types);
          case INTEGER ->
              types.createSqlType(
                  SmallintArithmetic.gives(getName(), arguments)
                      ? SqlTypeName.SMALLINT
                      : SqlTypeName.INTEGER);
          case NUMERIC -> DecimalTypes.result(getName(), binding);
          default -> overload.result().toType(types);
        };
    return types.createTypeWithNullability(type, isNullable(overload, arguments));
  }

  /**
   * Whether this is NULLIF of different kinds of dates and timestamps, which PostgreSQL compares
   * without a cast.
   */
  private boolean keepsFirstType(List<RelDataType> arguments) {
    return getName().equals("NULLIF")
        && arguments.stream().allMatch(SqlTypeUtil::isDatetime)
        && arguments.stream().map(TypeFamily::of).distinct().count() > 1;
  }

  private static boolean isNullable(Overload overload, List<RelDataType> arguments) {
    if (overload.is(Overload.Trait.MAY_BE_NULL) || overload.is(Overload.Trait.NEVER_NULL)) {
      return overload.is(Overload.Trait.MAY_BE_NULL);
    }
    Predicate<RelDataType> nullable =
        type -> type.isNullable() || type.getSqlTypeName() == SqlTypeName.UNKNOWN;
    return overload.is(Overload.Trait.ACCEPTS_NULLS)
        ? arguments.stream().allMatch(nullable)
        : arguments.stream().anyMatch(nullable);
  }

  @Override
  public SqlOperandTypeInference getOperandTypeInference() {
    return (binding, result, parameters) ->
        parameterTypes(binding.getTypeFactory(), binding.collectOperandTypes()).toArray(parameters);
  }

  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return SqlOperandCountRanges.any();
  }

  /** Defers the check to {@link #inferReturnType}, which must resolve the overload anyway. */
  @Override
  public boolean checkOperandTypes(SqlCallBinding binding, boolean throwOnFailure) {
    return true;
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () ->
        overloads.stream().allMatch(ScalarFunction::isStrict)
            ? Strong.Policy.ANY
            : Strong.Policy.AS_IS;
  }

  private static boolean isStrict(Overload overload) {
    return overload.traits().isEmpty()
        || (overload.traits().equals(Set.of(Overload.Trait.CONTEXTUAL))
            && !overload.parameters().isEmpty());
  }

  @Override
  public boolean isDeterministic() {
    return !overloads.get(0).is(Overload.Trait.VOLATILE);
  }

  private DurocException mismatch(List<RelDataType> arguments) {
    List<String> given =
        arguments.stream()
            .map(
                type ->
                    TypeFamily.of(type) == TypeFamily.OTHER
                        ? TypeNames.of(type)
                        : TypeFamily.of(type).label())
            .toList();
    String name = StringUtils.removeStart(getName(), '$');
    boolean operator = !Character.isLetter(name.charAt(0));
    String summary =
        (operator ? "`" + name + "`" : name)
            + " cannot take "
            + (given.isEmpty() ? "no arguments" : String.join(operator ? " and " : ", ", given));
    Diagnostic error = Diagnostic.error(ErrorCode.TYPE_MISMATCH, summary);
    if (!operator) {
      error =
          error.because(
              "it is "
                  + overloads.stream().map(Overload::toString).distinct().collect(joining(" or ")));
    }
    if (getName().equals("+") && given.contains("text")) {
      return error
          .fix("to join text, write `||`; to add it, cast it: `CAST(x AS DECIMAL)`")
          .toException();
    }
    if (getName().equals("&&")) {
      return error
          .fix("it tests whether arrays overlap; to join conditions, write `AND`")
          .toException();
    }
    boolean rightCount = overloads.stream().anyMatch(o -> o.parameters().size() == given.size());
    return (rightCount ? error.fix("convert a value with `CAST(x AS type)`") : error).toException();
  }

  private static Map<String, ScalarFunction> index() {
    List<FunctionDeclaration> declarations = new ArrayList<>();
    ListMultimap<String, Overload> overloads = ArrayListMultimap.create();
    for (FunctionFamily family : FAMILIES) {
      for (FunctionDeclaration declaration : family.declarations()) {
        declarations.add(declaration);
        overloads.putAll(declaration.target(), declaration.overloads());
      }
    }
    Map<String, ScalarFunction> functions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : overloads.keySet()) {
      functions.put(name, new ScalarFunction(name, overloads.get(name), Span.NOWHERE));
    }
    for (FunctionDeclaration declaration : declarations) {
      for (String name : declaration.names()) {
        functions.put(name, requireNonNull(functions.get(declaration.target())));
      }
    }
    return Collections.unmodifiableMap(functions);
  }
}
