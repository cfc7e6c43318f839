package dev.duroc.udf;

import dev.duroc.algebra.Routine;
import dev.duroc.value.Tuple;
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
    return Routine.of(recipe.label(), UserComparator.class, "compare").binding(new Use(recipe));
  }

  public static int compare(UserComparator comparator, Tuple left, Tuple right) {
    try {
      return comparator.function.compare(ToPig.tuple(left), ToPig.tuple(right));
    } catch (RuntimeException | LinkageError e) {
      throw Failures.of(comparator.recipe, e, Tuple.of(left, right));
    }
  }
}
