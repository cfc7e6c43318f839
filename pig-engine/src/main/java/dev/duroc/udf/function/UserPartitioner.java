package dev.duroc.udf.function;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.udf.context.CallSite;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.context.TaskPlugins;
import dev.duroc.udf.convert.ToPigConverter;
import dev.duroc.udf.spec.UdfErrors;
import dev.duroc.udf.spec.UdfSpec;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.pig.backend.hadoop.HDataType;
import org.apache.pig.data.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The instance, in one task, of the Partitioner of a {@code PARTITION BY}. It receives keys but no
 * values.
 */
public final class UserPartitioner implements CallSite.Instance {
  private final UdfSpec spec;
  private final Partitioner<Object, Object> partitioner;

  private record PartitionerCallSite(UdfSpec spec) implements CallSite {
    @Override
    public Instance open(TaskPlugins task) {
      UserPartitioner instance = new UserPartitioner(task.backEnd().front(), spec);
      ReflectionUtils.setConf(instance.partitioner, task.configuration());
      return instance;
    }
  }

  @SuppressWarnings("unchecked")
  private UserPartitioner(PigFrontEnd front, UdfSpec spec) {
    this.spec = spec;
    this.partitioner = front.instantiate(spec, Partitioner.class, "a partitioner");
  }

  public static JavaMethodOperator bind(PigFrontEnd front, UdfSpec spec) {
    front.invoke(spec, () -> new UserPartitioner(front, spec));
    return JavaMethodOperator.of(spec.label(), UserPartitioner.class, "partition")
        .binding(new PartitionerCallSite(spec))
        .acceptingNulls();
  }

  public static int partition(UserPartitioner user, @Nullable Object key, Integer partitions) {
    try {
      Object pigKey = ToPigConverter.value(key);
      byte type = key == null ? DataType.TUPLE : DataType.findType(pigKey);
      int partition =
          user.partitioner.getPartition(
              HDataType.getWritableComparableTypes(pigKey, type), null, partitions);
      return Objects.checkIndex(partition, partitions);
    } catch (IOException | RuntimeException | LinkageError e) {
      throw UdfErrors.of(user.spec, e, key);
    }
  }
}
