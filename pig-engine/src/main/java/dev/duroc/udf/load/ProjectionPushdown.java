package dev.duroc.udf.load;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FileLocation;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.spec.UdfSpec;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.pig.LoadFunc;
import org.apache.pig.LoadMetadata;
import org.apache.pig.LoadPushDown;
import org.apache.pig.LoadPushDown.RequiredField;
import org.apache.pig.LoadPushDown.RequiredFieldList;
import org.apache.pig.LoadPushDown.RequiredFieldResponse;
import org.apache.pig.ResourceSchema;
import org.apache.pig.builtin.PigStorage;

/**
 * Lets a loader whose files name their own columns, as Parquet's and Avro's do, leave out those
 * that a scan does not use. A loader of text must read each whole line anyway.
 */
public final class ProjectionPushdown {
  private ProjectionPushdown() {}

  /** The site that reads only the {@code used} fields, or the same one if its loader cannot. */
  public static LoadFuncCallSite push(
      PigFrontEnd front, LoadFuncCallSite site, FileLocation location, IntPredicate used) {
    int width = site.schema() == null ? 0 : site.schema().size();
    // Pig never asks for no field at all.
    boolean none = IntStream.range(0, width).noneMatch(used);
    ImmutableList<Integer> kept =
        IntStream.range(0, width)
            .filter(i -> none ? i == 0 : used.test(i))
            .boxed()
            .collect(toImmutableList());
    if (kept.size() == width) {
      return site;
    }
    // The loader notes the projection in UDFContext, and another scan may want another.
    UdfSpec spec = site.spec().signed(site.spec().signature() + "_" + Joiner.on('_').join(kept));
    return front.ask(
        spec,
        () -> {
          LoadFunc loader = LoadFuncResolver.make(front, spec);
          if (!(loader instanceof LoadPushDown pushDown && loader instanceof LoadMetadata metadata)
              || loader instanceof PigStorage
              || !projects(pushDown)) {
            return site;
          }
          ResourceSchema own =
              metadata.getSchema(
                  new LoadLocations(front.host(), location).forSchema(loader),
                  LoadFuncResolver.newJob(front.configuration(), spec, site.declared()));
          if (own == null || own.getFields() == null || own.getFields().length != width) {
            return site;
          }
          RequiredFieldResponse response = pushDown.pushProjection(required(own, kept));
          return response != null && response.getRequiredFieldResponse()
              ? new LoadFuncCallSite(spec, site.declared(), site.schema(), site.files(), kept)
              : site;
        });
  }

  private static boolean projects(LoadPushDown loader) {
    List<LoadPushDown.OperatorSet> features = loader.getFeatures();
    return features != null && features.contains(LoadPushDown.OperatorSet.PROJECTION);
  }

  private static RequiredFieldList required(ResourceSchema schema, List<Integer> kept) {
    RequiredFieldList required = new RequiredFieldList();
    for (int index : kept) {
      ResourceSchema.ResourceFieldSchema field = schema.getFields()[index];
      required.add(new RequiredField(field.getName(), index, null, field.getType()));
    }
    return required;
  }
}
