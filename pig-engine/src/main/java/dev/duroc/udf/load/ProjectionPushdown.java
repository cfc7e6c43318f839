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
 * Lets a loader whose files name their own columns, such as Parquet's and Avro's, skip the columns
 * that a scan does not use. A text loader must read each whole line anyway.
 */
public final class ProjectionPushdown {
  private ProjectionPushdown() {}

  /**
   * Returns a call site that reads only the {@code used} fields, or {@code site} itself if its
   * loader cannot do that.
   */
  public static LoadFuncCallSite push(
      PigFrontEnd front, LoadFuncCallSite site, FileLocation location, IntPredicate used) {
    int width = site.schema() == null ? 0 : site.schema().size();
    // Pig always requests at least one field.
    boolean none = IntStream.range(0, width).noneMatch(used);
    ImmutableList<Integer> projection =
        IntStream.range(0, width)
            .filter(i -> none ? i == 0 : used.test(i))
            .boxed()
            .collect(toImmutableList());
    if (projection.size() == width) {
      return site;
    }
    // The loader stores the projection in UDFContext, and another scan may need a different one.
    UdfSpec spec =
        site.spec().withSignature(site.spec().signature() + "_" + Joiner.on('_').join(projection));
    return front.invoke(
        spec,
        () -> {
          LoadFunc loader = LoadFuncResolver.instantiate(front, spec);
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
          RequiredFieldResponse response = pushDown.pushProjection(required(own, projection));
          return response != null && response.getRequiredFieldResponse()
              ? new LoadFuncCallSite(spec, site.declared(), site.schema(), site.files(), projection)
              : site;
        });
  }

  private static boolean projects(LoadPushDown loader) {
    List<LoadPushDown.OperatorSet> features = loader.getFeatures();
    return features != null && features.contains(LoadPushDown.OperatorSet.PROJECTION);
  }

  private static RequiredFieldList required(ResourceSchema schema, List<Integer> projection) {
    RequiredFieldList required = new RequiredFieldList();
    for (int index : projection) {
      ResourceSchema.ResourceFieldSchema field = schema.getFields()[index];
      required.add(new RequiredField(field.getName(), index, null, field.getType()));
    }
    return required;
  }
}
