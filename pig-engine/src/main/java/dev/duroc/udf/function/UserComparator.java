package dev.duroc.udf.function;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.TupleFunction;
import dev.duroc.udf.context.CallSite;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.convert.ToPigConverter;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfSpec;
import dev.duroc.value.Bag;
import dev.duroc.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import org.apache.pig.ComparisonFunc;

/** The instance, in one task, of the ComparisonFunc of an {@code ORDER ... USING}. */
@SuppressWarnings("deprecation") // Pig deprecates these, but still runs them.
public final class UserComparator implements CallSite.Instance {
  private final UdfSpec spec;
  private final ComparisonFunc function;

  private record ComparatorCallSite(UdfSpec spec) implements CallSite {
    @Override
    public Instance open(TaskPlugins task) {
      return new UserComparator(task.backEnd().front(), spec);
    }
  }

  private UserComparator(PigFrontEnd front, UdfSpec spec) {
    this.spec = spec;
    this.function = front.instantiate(spec, ComparisonFunc.class, "a comparator");
  }

  public static JavaMethodOperator bind(PigFrontEnd front, UdfSpec spec) {
    front.invoke(spec, () -> new UserComparator(front, spec));
    return JavaMethodOperator.of(spec.label(), UserComparator.class, "sort")
        .binding(new ComparatorCallSite(spec));
  }

  public static Bag sort(UserComparator comparator, Bag bag, TupleFunction keysOf) {
    record Keyed(org.apache.pig.data.Tuple keys, Tuple row) {}
    List<Keyed> rows = new ArrayList<>();
    bag.forEach(
        row ->
            rows.add(
                new Keyed(ToPigConverter.tuple((Tuple) requireNonNull(keysOf.apply(row))), row)));
    try {
      rows.sort((left, right) -> comparator.function.compare(left.keys, right.keys));
      return Bag.of(Lists.transform(rows, Keyed::row));
    } catch (RuntimeException | LinkageError e) {
      throw UdfErrors.of(comparator.spec, e, null);
    }
  }
}
