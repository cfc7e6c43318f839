package dev.duroc.latin.bind.storage;

import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.latin.bind.scope.Environment;
import dev.duroc.latin.plan.BoundRelation;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.Operator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Binds the loaders and storers of Parquet, ORC and Avro to Duroc's own readers and writers. A
 * script that gives one arguments, or registers its library, gets Pig's class.
 */
public final class BinaryStorageBinder {
  private static final Pattern NAME =
      Pattern.compile(
          "(?:org\\.apache\\.pig\\.builtin\\.|(?:org\\.apache\\.)?parquet\\.pig\\.)?(Parquet(?:Loader|Storer)|(?:Orc|Avro)Storage)");

  private BinaryStorageBinder() {}

  /** The format of a function that Duroc implements itself. {@code role} is Loader or Storer. */
  public static Optional<BinaryFormat> formatOf(
      Environment environment, FunctionSpec function, String role) {
    Matcher name = NAME.matcher(function.name().text());
    if (!name.matches()
        || !function.arguments().isEmpty()
        || environment.userCode().shadows(name.group())) {
      return Optional.empty();
    }
    return BinaryFormat.named(name.group(1).replaceFirst("(Storage|" + role + ")$", ""))
        .filter(format -> !environment.userCode().hasRegistered(libraryOf(format)));
  }

  /** Pig's loaders of Parquet and Avro give dates and times as the numbers that are stored. */
  static BoundRelation load(
      Environment environment, Operator.Load load, BinaryFormat format, @Nullable String alias) {
    FileLocation files = LoadStoreBinder.location(environment, load.path());
    return SqlRelationBinder.loaded(
        load,
        alias,
        environment
            .binderContext()
            .files(files, format, /* logicalTypes= */ format == BinaryFormat.ORC));
  }

  private static String libraryOf(BinaryFormat format) {
    return switch (format) {
      case PARQUET -> "org.apache.parquet.pig.ParquetLoader";
      case ORC -> "org.apache.hadoop.hive.ql.io.orc.OrcFile";
      case AVRO -> "org.apache.avro.mapred.FsInput";
    };
  }
}
