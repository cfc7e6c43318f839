package dev.duroc.format.binary;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.algebra.FileVersion;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.avro.AvroHeader;
import dev.duroc.format.columnar.BinaryFile;
import dev.duroc.format.columnar.RandomAccessInput;
import dev.duroc.format.orc.OrcFooter;
import dev.duroc.format.parquet.ParquetFile;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;

/**
 * Reads the metadata of files, and keeps that of recent ones, since each of their tasks needs it.
 */
public final class BinaryFiles {
  private static final long CACHED_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  private record Key(URI file, FileVersion version, BinaryFormat format, boolean logicalTypes) {}

  /** Only a session that has listed a file, and so may read it, can have its key. */
  private static final Cache<Key, BinaryFile> RECENT =
      CacheBuilder.newBuilder()
          .maximumWeight(CACHED_BYTES)
          .<Key, BinaryFile>weigher((key, file) -> file.weight())
          .concurrencyLevel(1)
          .build();

  private BinaryFiles() {}

  public static BinaryFile open(
      InputFiles files, InputFile file, BinaryFormat format, boolean logicalTypes) {
    FileVersion version = file.version();
    Key key =
        version == null || !version.isSettled()
            ? null
            : new Key(file.uri(), version.withFingerprint(null), format, logicalTypes);
    BinaryFile opened = key == null ? null : RECENT.getIfPresent(key);
    if (opened != null) {
      return opened;
    }
    try (RandomAccessInput input = new RandomAccessInput(files, file)) {
      opened =
          switch (format) {
            case PARQUET -> ParquetFile.open(input, logicalTypes);
            case ORC -> OrcFooter.open(input);
            case AVRO -> AvroHeader.open(input, logicalTypes);
          };
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw unreadable(file, format, e);
    }
    if (key != null) {
      RECENT.put(key, opened);
    }
    return opened;
  }

  /** The libraries throw all kinds of exception at a damaged file. */
  static DurocException unreadable(InputFile file, BinaryFormat format, Throwable failure) {
    Optional<DurocException> known =
        Streams.stream(Iterables.filter(Throwables.getCausalChain(failure), DurocException.class))
            .findFirst();
    if (known.isPresent()) {
      Diagnostic error = known.get().diagnostic();
      return error.code() == ErrorCode.CANCELLED || error.summary().contains(file.name())
          ? known.get()
          : known.get().withNote("the file is `" + file.name() + "`").orAt(file.span());
    }
    String cause =
        Objects.toString(failure.getMessage(), "")
            .lines()
            .findFirst()
            .filter(
                text ->
                    !(failure instanceof IndexOutOfBoundsException)
                        && !text.contains("Cannot invoke"))
            .orElse("");
    return Diagnostic.error(
            ErrorCode.MALFORMED_FILE, "`" + file.name() + "` is damaged, or is not " + format)
        .at(file.span())
        .because(
            file.size() == 0
                ? "it is empty"
                : cause.isEmpty()
                    ? "its content does not agree with its metadata"
                    : Ascii.truncate(cause, 200, "..."))
        .fix("check that it was written and copied in full")
        .toException();
  }
}
