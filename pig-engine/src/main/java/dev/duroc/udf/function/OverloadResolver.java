package dev.duroc.udf.function;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.udf.convert.SchemaConverter;
import dev.duroc.udf.spec.UdfSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pig.FuncSpec;
import org.jspecify.annotations.Nullable;

/** Chooses among the classes of {@code getArgToFuncMapping}, by Pig's rules. */
final class OverloadResolver {
  /** Each kind widens to any later one, at a cost of one for each step. */
  private static final List<TypeKind> WIDENING =
      List.of(
          TypeKind.BOOLEAN,
          TypeKind.INT,
          TypeKind.LONG,
          TypeKind.FLOAT,
          TypeKind.DOUBLE,
          TypeKind.BIGINTEGER,
          TypeKind.BIGDECIMAL);

  private static final int IMPOSSIBLE = Integer.MAX_VALUE;

  /** A candidate class, with its parameter type for each argument of the call. */
  record Choice(FuncSpec function, List<PigType> parameters, int cost) {}

  private OverloadResolver() {}

  /**
   * Chooses the overload with the lowest cast cost.
   *
   * @param repeats whether each overload's last parameter may be repeated
   */
  static Choice choose(
      UdfSpec spec, List<FuncSpec> overloads, boolean repeats, @Nullable Schema arguments) {
    List<Choice> fitting = new ArrayList<>();
    for (FuncSpec overload : overloads) {
      Schema parameters = SchemaConverter.fromPig(overload.getInputArgsSchema());
      if (arguments != null && parameters != null) {
        fit(overload, parameters, repeats, arguments).ifPresent(fitting::add);
      }
    }
    fitting.sort(Comparator.comparingInt(Choice::cost));
    if (fitting.size() == 1 || (fitting.size() > 1 && fitting.get(0).cost < fitting.get(1).cost)) {
      return fitting.get(0);
    }
    String given = arguments == null ? "an unknown number of fields" : types(arguments);
    throw Diagnostic.error(
            ErrorCode.TYPE_MISMATCH,
            "`"
                + spec
                + (fitting.isEmpty()
                    ? "` cannot take "
                    : "` has several equally good overloads for ")
                + given)
        .because(
            overloads.stream()
                .map(overload -> types(SchemaConverter.fromPig(overload.getInputArgsSchema())))
                .collect(joining(" or ", "it takes ", "")))
        .fix("cast the arguments to the types that you mean")
        .toException();
  }

  private static String types(@Nullable Schema schema) {
    return Stream.ofNullable(schema)
        .flatMap(known -> known.fields().stream())
        .map(field -> field.type().toString())
        .collect(joining(", ", "(", ")"));
  }

  private static Optional<Choice> fit(
      FuncSpec overload, Schema parameters, boolean repeats, Schema arguments) {
    int extra = arguments.size() - parameters.size();
    if (extra < 0 || (extra > 0 && (!repeats || parameters.size() == 0))) {
      return Optional.empty();
    }
    List<PigType> types = new ArrayList<>();
    int steps = 0;
    int widened = 0;
    boolean castsBytes = false;
    for (Field argument : arguments.fields()) {
      PigType given = argument.type();
      PigType wanted = parameters.get(Math.min(types.size(), parameters.size() - 1)).type();
      int distance = distance(given, wanted);
      if (distance == IMPOSSIBLE) {
        return Optional.empty();
      }
      steps += distance;
      widened += distance > 0 ? 1 : 0;
      castsBytes |= given.is(TypeKind.BYTEARRAY) && !wanted.is(TypeKind.BYTEARRAY);
      types.add(given.kind() == wanted.kind() ? given : wanted);
    }
    // A bytearray casts to anything at no cost, except that an exact match wins.
    int cost = widened > 0 ? 1 + steps * widened : castsBytes ? 1 : 0;
    return Optional.of(new Choice(overload, types, cost));
  }

  private static int distance(PigType given, PigType wanted) {
    if (given.is(TypeKind.BYTEARRAY) || same(given, wanted)) {
      return 0;
    }
    int from = WIDENING.indexOf(given.kind());
    int to = WIDENING.indexOf(wanted.kind());
    return from >= 0 && to > from ? to - from : IMPOSSIBLE;
  }

  /** Whether the types match. A parameter with no inner schema accepts any contents. */
  private static boolean same(PigType given, PigType wanted) {
    Schema expected = wanted.fields();
    if (given.kind() != wanted.kind() || expected == null) {
      return given.kind() == wanted.kind();
    }
    Schema actual = requireNonNullElse(given.fields(), Schema.of(Field.unnamed(PigType.BYTEARRAY)));
    return actual.size() == expected.size()
        && IntStream.range(0, actual.size())
            .allMatch(i -> same(actual.get(i).type(), expected.get(i).type()));
  }
}
