package dev.duroc.udf.load;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import dev.duroc.algebra.FileLocation;
import dev.duroc.builtin.type.Schema;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.spec.UdfSpec;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.hadoop.mapreduce.Job;
import org.apache.pig.Expression;
import org.apache.pig.LoadFunc;
import org.apache.pig.LoadMetadata;
import org.apache.pig.LoadPredicatePushdown;
import org.apache.pig.LoadPushDown;
import org.apache.pig.LoadPushDown.RequiredField;
import org.apache.pig.LoadPushDown.RequiredFieldList;
import org.apache.pig.LoadPushDown.RequiredFieldResponse;
import org.apache.pig.ResourceSchema;
import org.apache.pig.builtin.PigStorage;

/**
 * Tells a loader which fields and rows a scan wants, through the calls that Pig makes. The filter
 * is still applied to the rows that the loader returns.
 */
public final class LoaderPushdown {
  private LoaderPushdown() {}

  /** Returns a call site that may skip what is not wanted, or {@code site} if its loader cannot. */
  public static LoadFuncCallSite push(
      PigFrontEnd front,
      LoadFuncCallSite site,
      FileLocation location,
      IntPredicate used,
      List<RexNode> predicates) {
    Schema schema = site.schema();
    int width = schema == null ? 0 : schema.size();
    // Pig always requests at least one field.
    boolean none = IntStream.range(0, width).noneMatch(used);
    ImmutableList<Integer> projection =
        IntStream.range(0, width)
            .filter(i -> none ? i == 0 : used.test(i))
            .boxed()
            .collect(toImmutableList());
    if (schema == null || (projection.size() == width && predicates.isEmpty())) {
      return site;
    }
    // The loader stores what it is told in UDFContext, and another scan may want something else.
    UdfSpec spec =
        site.spec()
            .withSignature(
                site.spec().signature()
                    + "_"
                    + Hashing.sha256().hashUnencodedChars(projection + " " + predicates));
    return front.invoke(
        spec,
        () -> {
          LoadFunc loader = LoadFuncResolver.instantiate(front, spec);
          // PigStorage must read each whole line anyway.
          if (!(loader instanceof LoadMetadata metadata) || loader instanceof PigStorage) {
            return site;
          }
          String path = new LoadLocations(front.host(), location).forSchema(loader);
          Job job = LoadFuncResolver.newJob(front.configuration(), spec, site.declared());
          ResourceSchema own = metadata.getSchema(path, job);
          if (own == null || own.getFields() == null || own.getFields().length != width) {
            return site;
          }
          boolean filters =
              pushFilters(metadata, new PredicateConverter(own, schema, predicates), path, job);
          RequiredFieldResponse response =
              projection.size() < width
                      && loader instanceof LoadPushDown pushDown
                      && projects(pushDown)
                  ? pushDown.pushProjection(required(own, projection))
                  : null;
          boolean projects = response != null && response.getRequiredFieldResponse();
          return filters || projects
              ? new LoadFuncCallSite(
                  spec,
                  site.declared(),
                  schema,
                  site.files(),
                  projects ? projection : ImmutableList.of())
              : site;
        });
  }

  /** Returns whether the loader was given any. */
  private static boolean pushFilters(
      LoadMetadata loader, PredicateConverter predicates, String path, Job job) throws IOException {
    if (predicates.isEmpty()) {
      return false;
    }
    String[] keys = loader.getPartitionKeys(path, job);
    // Pig's own partition filters have only binary operators.
    Expression partitions =
        keys == null
            ? null
            : predicates.over(
                List.of(keys), EnumSet.complementOf(EnumSet.of(Expression.OpType.OP_NULL)));
    if (partitions != null) {
      loader.setPartitionFilter(partitions);
    }
    if (loader instanceof LoadPredicatePushdown pushdown) {
      List<String> fields = pushdown.getPredicateFields(path, job);
      Expression rows =
          fields == null
              ? null
              : predicates.over(
                  fields, requireNonNullElse(pushdown.getSupportedExpressionTypes(), List.of()));
      if (rows != null) {
        pushdown.setPushdownPredicate(rows);
        return true;
      }
    }
    return partitions != null;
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
