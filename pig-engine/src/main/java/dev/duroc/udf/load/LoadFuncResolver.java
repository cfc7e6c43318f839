package dev.duroc.udf.load;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.algebra.FileLocation;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.latin.extension.UserLoader;
import dev.duroc.runtime.Split;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.udf.classpath.AllowList;
import dev.duroc.udf.context.PigFrontEnd;
import dev.duroc.udf.convert.SchemaConverter;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.InvalidInputException;
import org.apache.pig.CollectableLoadFunc;
import org.apache.pig.IndexableLoadFunc;
import org.apache.pig.LoadFunc;
import org.apache.pig.LoadMetadata;
import org.apache.pig.OrderedLoadFunc;
import org.apache.pig.ResourceSchema;
import org.apache.pig.impl.util.ObjectSerializer;
import org.apache.pig.impl.util.Utils;
import org.jspecify.annotations.Nullable;

/** Queries a LoadFunc, before any task runs, for its schema, its caster and its splits. */
public final class LoadFuncResolver {
  /**
   * Pig combines small files into one task until they fill a block, which is this size on the local
   * file system.
   */
  private static final long MAX_COMBINED_SPLIT_BYTES = 32 << 20;

  private LoadFuncResolver() {}

  static LoadFunc instantiate(PigFrontEnd front, UdfSpec spec) {
    LoadFunc loader = front.instantiate(spec, LoadFunc.class, "a loader");
    loader.setUDFContextSignature(spec.signature());
    return loader;
  }

  public static UserLoader bind(
      PigFrontEnd front, UdfSpec spec, FileLocation location, @Nullable Schema declared) {
    return front.invoke(
        spec,
        () -> {
          if (!AllowList.mayLoad(spec)) {
            front.host().accessControl().checkCanRunCode("loading with `" + spec + "`");
          }
          LoadFunc loader = instantiate(front, spec);
          Schema schema = merge(declared, loaderSchema(front, spec, loader, location, declared));
          ImmutableList<CacheFile> files =
              front.requestFiles(loader::getCacheFiles, loader::getShipFiles);
          return new UserLoader(
              new LoadFuncCallSite(spec, declared, schema, files, ImmutableList.of()),
              schema,
              LoadCasterAdapter.of(spec, loader.getLoadCaster()));
        });
  }

  private static @Nullable Schema loaderSchema(
      PigFrontEnd front,
      UdfSpec spec,
      LoadFunc loader,
      FileLocation location,
      @Nullable Schema declared)
      throws IOException {
    LoadLocations paths = new LoadLocations(front.host(), location);
    String absolute = paths.forSchema(loader);
    if (!(loader instanceof LoadMetadata metadata)) {
      return null;
    }

    ResourceSchema own;
    try {
      own = metadata.getSchema(absolute, newJob(front.configuration(), spec, declared));
    } catch (IOException | RuntimeException e) {
      paths.requirePresent(absolute);
      throw e;
    }
    return own == null || own.getFields() == null || own.getFields().length == 0
        ? null
        : SchemaConverter.fromPig(org.apache.pig.impl.logicalLayer.schema.Schema.getPigSchema(own));
  }

  /**
   * Merges the AS schema with the loader's. AS supplies the names, and the types where it declares
   * them.
   */
  private static @Nullable Schema merge(@Nullable Schema declared, @Nullable Schema own) {
    if (declared == null || own == null) {
      return declared == null ? own : declared;
    } else if (declared.size() != own.size()) {
      throw Diagnostic.error(ErrorCode.TYPE_MISMATCH, "AS does not fit the schema of this loader")
          .because("the loader gives `" + own + "`")
          .fix("name each of those fields, or leave AS out")
          .toException();
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : declared.fields()) {
      fields.add(merge(field, own.get(fields.size())));
    }
    return Schema.of(fields);
  }

  private static Field merge(Field declared, Field own) {
    PigType type = declared.type();
    if (type.is(TypeKind.BYTEARRAY)) {
      type = own.type();
    } else if (type.kind() == own.type().kind()) {
      type = new PigType(type.kind(), merge(type.contents(), own.type().contents()));
    }
    return new Field(declared.name() == null ? own.name() : declared.name(), type);
  }

  static Job newJob(Configuration configuration, UdfSpec spec, @Nullable Schema declared)
      throws IOException {
    Job job = Job.getInstance(configuration);
    job.getConfiguration().set("pig.loader.signature", spec.signature());
    if (declared != null) {
      job.getConfiguration()
          .set(
              Utils.getScriptSchemaKey(spec.signature()),
              ObjectSerializer.serialize(SchemaConverter.toPig(declared)));
    }
    return job;
  }

  public static List<Split.OfLoader> splits(
      PigFrontEnd front, LoadFuncCallSite site, FileLocation location) {
    UdfSpec spec = site.spec();
    LoadLocations paths = new LoadLocations(front.host(), location);
    return front.invoke(
        spec,
        () -> {
          LoadFunc loader = instantiate(front, spec);
          String absolute = paths.existing(loader);
          Job job = newJob(front.configuration(), spec, site.declared());
          Map<String, String> before = PigFrontEnd.entries(job);
          if (hasMultilineFields(spec)) {
            FileInputFormat.setMinInputSplitSize(job, Long.MAX_VALUE);
          }
          Map<FilePath, InputFile> files = paths.listing(absolute);
          List<InputSplit> splits;
          try {
            loader.setLocation(absolute, job);
            InputFormat<?, ?> format = loader.getInputFormat();
            splits = format.getSplits(job);
          } catch (InvalidInputException e) {
            if (paths.isEmpty()) {
              return List.of();
            }
            throw e;
          } catch (IOException | RuntimeException e) {
            paths.requirePresent(absolute);
            throw e;
          }
          paths.requireListed(
              splits.stream()
                  .map(split -> split instanceof FileSplit file ? file.getPath().toUri() : null)
                  .toList());
          if (needsWholeSplits(loader)) {
            job.getConfiguration().setBoolean("pig.noSplitCombination", true);
          }
          return combine(
              withoutEmptyFiles(splits),
              files,
              absolute,
              PigFrontEnd.changes(before, job),
              job.getConfiguration());
        });
  }

  private static boolean needsWholeSplits(LoadFunc loader) {
    return loader instanceof IndexableLoadFunc
        || (loader instanceof CollectableLoadFunc && loader instanceof OrderedLoadFunc);
  }

  /** Pig skips empty files, and the reader of a format with a header would fail on one. */
  private static List<InputSplit> withoutEmptyFiles(List<InputSplit> splits) {
    return splits.stream()
        .filter(split -> !(split instanceof FileSplit file && file.getLength() == 0))
        .toList();
  }

  /**
   * Whether fields may contain line breaks. A split of such a file could start inside quotes, which
   * Pig then misreads.
   */
  private static boolean hasMultilineFields(UdfSpec loader) {
    return loader.className().endsWith(".CSVExcelStorage")
        && loader.arguments().stream().anyMatch("YES_MULTILINE"::equalsIgnoreCase);
  }

  /**
   * Combines small splits into one task. Loaders rely on this: CSVExcelStorage skips the headers of
   * later files because it has seen the first.
   */
  private static List<Split.OfLoader> combine(
      List<InputSplit> splits,
      Map<FilePath, InputFile> files,
      String location,
      ImmutableMap<String, String> settings,
      Configuration configuration)
      throws IOException, InterruptedException {
    boolean combining =
        configuration.getBoolean("pig.splitCombination", true)
            && !configuration.getBoolean("pig.noSplitCombination", false);
    long maxBytes =
        combining
            ? configuration.getLong("pig.maxCombinedSplitSize", MAX_COMBINED_SPLIT_BYTES)
            : -1;
    List<Split.OfLoader> combined = new ArrayList<>();
    for (int from = 0; from < splits.size(); ) {
      long bytes = splits.get(from).getLength();
      int to = from + 1;
      while (to < splits.size()
          && splits.get(to).getClass() == splits.get(from).getClass()
          && bytes + splits.get(to).getLength() <= maxBytes) {
        bytes += splits.get(to++).getLength();
      }
      LoaderSplit loaderSplit =
          LoaderSplit.of(
              location, settings, combined.size(), splits.subList(from, to), files, configuration);
      combined.add(new Split.OfLoader(loaderSplit, bytes, hostsOf(splits.subList(from, to))));
      from = to;
    }
    return combined;
  }

  /**
   * The hosts of the longest split. Hadoop reports {@code localhost} for files that have no hosts.
   */
  private static ImmutableList<String> hostsOf(List<InputSplit> splits)
      throws IOException, InterruptedException {
    InputSplit longest = splits.get(0);
    for (InputSplit split : splits) {
      longest = split.getLength() > longest.getLength() ? split : longest;
    }
    return Stream.of(requireNonNullElse(longest.getLocations(), new String[0]))
        .filter(host -> host != null && !host.isEmpty() && !host.equals("localhost"))
        .collect(toImmutableList());
  }
}
