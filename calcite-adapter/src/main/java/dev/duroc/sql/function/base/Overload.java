package dev.duroc.sql.function.base;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Primitives;
import dev.duroc.algebra.Routine;
import dev.duroc.algebra.RoutineContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;

/** One signature of a function, and the static method that runs it. */
public record Overload(
    String name,
    List<ValueKind> parameters,
    ValueKind result,
    Set<Trait> traits,
    Class<?> owner,
    String method) {

  /** How an overload differs from the usual one, which is null exactly when an argument is. */
  public enum Trait {
    /** The last parameter takes any number of arguments. */
    VARIADIC,
    ACCEPTS_NULLS,
    NEVER_NULL,
    MAY_BE_NULL,
    /** The method's first parameter is the {@link RoutineContext}. */
    CONTEXTUAL,
    VOLATILE,
    /** As in MySQL and Hive, text is read as whatever is asked for. */
    READS_TEXT,
    /** PostgreSQL lacks it, so it takes only what no other overload can. */
    LAST_RESORT
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public ValueKind parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  public int costOf(List<RelDataType> arguments) {
    if (is(Trait.VARIADIC)
        ? arguments.size() < parameters.size()
        : arguments.size() != parameters.size()) {
      return ValueKind.IMPOSSIBLE;
    }
    return IntStream.range(0, arguments.size())
        .map(i -> costOf(parameter(i), arguments.get(i)))
        .reduce(
            is(Trait.LAST_RESORT) ? ValueKind.IMPOSSIBLE / 2 : 0,
            (sum, cost) -> Math.min(sum + cost, ValueKind.IMPOSSIBLE));
  }

  private int costOf(ValueKind parameter, RelDataType argument) {
    boolean read = is(Trait.READS_TEXT) && ValueKind.of(argument) == ValueKind.TEXT;
    return read ? parameter.costOf(ValueKind.UNTYPED) : parameter.costOf(argument);
  }

  public Routine routine() {
    List<Class<?>> classes = new ArrayList<>();
    if (is(Trait.CONTEXTUAL)) {
      classes.add(RoutineContext.class);
    }
    parameters.forEach(
        parameter ->
            classes.add(
                is(Trait.ACCEPTS_NULLS)
                    ? Primitives.wrap(parameter.javaClass())
                    : parameter.javaClass()));
    if (is(Trait.VARIADIC)) {
      classes.add(classes.remove(classes.size() - 1).arrayType());
    }
    try {
      Routine routine = Routine.of(name, owner.getMethod(method, classes.toArray(Class<?>[]::new)));
      routine = is(Trait.ACCEPTS_NULLS) ? routine.acceptingNulls() : routine;
      return is(Trait.VOLATILE) ? routine.nondeterministic() : routine;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(this + " has no method", e);
    }
  }

  @Override
  public String toString() {
    String list = parameters.stream().map(ValueKind::label).collect(joining(", "));
    return name + "(" + list + (is(Trait.VARIADIC) ? ", ...)" : ")");
  }
}
