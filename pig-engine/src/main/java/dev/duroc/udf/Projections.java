package dev.duroc.udf;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Location;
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
final class Projections {
  private Projections() {}

  /** The site that reads only the {@code used} fields, or the same one if its loader cannot. */
  static LoadSite push(FrontEnd front, LoadSite site, Location location, IntPredicate used) {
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
    Recipe recipe =
        site.recipe().signed(site.recipe().signature() + "_" + Joiner.on('_').join(kept));
    return front.ask(
        recipe,
        () -> {
          LoadFunc loader = Loaders.make(front, recipe);
          if (!(loader instanceof LoadPushDown pushDown && loader instanceof LoadMetadata metadata)
              || loader instanceof PigStorage
              || !projects(pushDown)) {
            return site;
          }
          ResourceSchema own =
              metadata.getSchema(
                  new LoadPaths(front.hosting(), location).forSchema(loader),
                  Loaders.newJob(front.configuration(), recipe, site.declared()));
          if (own == null || own.getFields() == null || own.getFields().length != width) {
            return site;
          }
          RequiredFieldResponse response = pushDown.pushProjection(required(own, kept));
          return response != null && response.getRequiredFieldResponse()
              ? new LoadSite(recipe, site.declared(), site.schema(), site.files(), kept)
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
