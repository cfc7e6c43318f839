package dev.duroc.udf;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.storage.FilePath;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.pig.ResourceSchema;
import org.apache.pig.StoreFuncInterface;
import org.apache.pig.StoreResources;
import org.jspecify.annotations.Nullable;

/** Asks a StoreFunc, before anything runs, whether it takes a schema and where it writes. */
final class Storers {
  private Storers() {}

  static StoreFuncInterface make(FrontEnd front, Recipe recipe) {
    StoreFuncInterface storer = front.make(recipe, StoreFuncInterface.class, "a storer");
    storer.setStoreFuncUDFContextSignature(recipe.signature());
    return storer;
  }

  static Plugin bind(FrontEnd front, Recipe recipe, Location location, @Nullable Schema schema) {
    Hosting hosting = front.hosting();
    FilePath base = FilePath.of(location.base());
    return front.ask(
        recipe,
        () -> {
          StoreFuncInterface storer = make(front, recipe);
          FilePath target = hosting.storage().resolve(base, location.path());
          boolean trusted = hosting.gate().admitsCode();
          String absolute =
              trusted
                  ? requireNonNullElse(
                      storer.relToAbsPathForStoreLocation(location.path(), FrontEnd.path(base)),
                      location.path())
                  : FrontEnd.path(target).toString();
          // The rest is a trial. A storer expects to be told its schema once, which Storing does.
          front.keepNoMoreNotes();
          if (schema != null) {
            storer.checkSchema(describe(schema));
          }
          boolean writesFolder = true;
          if (trusted) {
            hosting.storage().reach(location);
            Job job = Job.getInstance(front.configuration());
            storer.setStoreLocation(absolute, job);
            writesFolder = writesBelow(job, target);
          }
          ImmutableList<WantedFile> files =
              storer instanceof StoreResources resources
                  ? front.want(resources::getCacheFiles, resources::getShipFiles)
                  : ImmutableList.of();
          return new StoreSite(recipe, absolute, writesFolder, schema, files);
        });
  }

  static ResourceSchema describe(Schema schema) {
    return new ResourceSchema(Schemas.toPig(schema));
  }

  static boolean writesBelow(Job job, FilePath folder) {
    Path output = FileOutputFormat.getOutputPath(job);
    return output != null && folder.resolve(output.toString()).startsWith(folder);
  }
}
