package dev.duroc.udf;

import dev.duroc.algebra.Routine;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.pig.backend.hadoop.HDataType;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;

/** The Partitioner of a {@code PARTITION BY}, at work in one task. It gets keys, and no values. */
public final class UserPartitioner implements Site.Instance {
  private final Recipe recipe;
  private final Partitioner<Object, Object> partitioner;

  private record Use(Recipe recipe) implements Site {
    @Override
    public Instance open(TaskPlugins task) {
      UserPartitioner instance = new UserPartitioner(task.run().front(), recipe);
      ReflectionUtils.setConf(instance.partitioner, task.configuration());
      return instance;
    }
  }

  @SuppressWarnings("unchecked")
  private UserPartitioner(FrontEnd front, Recipe recipe) {
    this.recipe = recipe;
    this.partitioner = front.make(recipe, Partitioner.class, "a partitioner");
  }

  static Routine bind(FrontEnd front, Recipe recipe) {
    front.ask(recipe, () -> new UserPartitioner(front, recipe));
    return Routine.of(recipe.label(), UserPartitioner.class, "partition")
        .binding(new Use(recipe))
        .acceptingNulls();
  }

  public static int partition(UserPartitioner user, @Nullable Object key, Integer partitions) {
    try {
      Object pigKey = ToPig.value(key);
      byte type = key == null ? DataType.TUPLE : DataType.findType(pigKey);
      int partition =
          user.partitioner.getPartition(
              HDataType.getWritableComparableTypes(pigKey, type), null, partitions);
      return Objects.checkIndex(partition, partitions);
    } catch (IOException | RuntimeException | LinkageError e) {
      throw Failures.of(user.recipe, e, key);
    }
  }
}
