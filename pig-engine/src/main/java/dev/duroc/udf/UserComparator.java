package dev.duroc.udf;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.Routine;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.ComparisonFunc;

/** The ComparisonFunc of an {@code ORDER ... USING}, at work in one task. */
@SuppressWarnings("deprecation") // Pig frowns on these, and still runs them.
public final class UserComparator implements Site.Instance {
  private final Recipe recipe;
  private final ComparisonFunc function;

  private record Use(Recipe recipe) implements Site {
    @Override
    public Instance open(TaskPlugins task) {
      return new UserComparator(task.run().front(), recipe);
    }
  }

  private UserComparator(FrontEnd front, Recipe recipe) {
    this.recipe = recipe;
    this.function = front.make(recipe, ComparisonFunc.class, "a comparator");
  }

  static Routine bind(FrontEnd front, Recipe recipe) {
    front.ask(recipe, () -> new UserComparator(front, recipe));
    return Routine.of(recipe.label(), UserComparator.class, "sort").binding(new Use(recipe));
  }

  public static Bag sort(UserComparator comparator, Bag bag, TupleFunction keysOf) {
    record Keyed(org.apache.pig.data.Tuple keys, Tuple row) {}
    List<Keyed> rows = new ArrayList<>();
    bag.forEach(
        row -> rows.add(new Keyed(ToPig.tuple((Tuple) requireNonNull(keysOf.apply(row))), row)));
    try {
      rows.sort((left, right) -> comparator.function.compare(left.keys, right.keys));
      return Bag.of(Lists.transform(rows, Keyed::row));
    } catch (RuntimeException | LinkageError e) {
      throw Failures.of(comparator.recipe, e, null);
    }
  }
}
