package dev.duroc.format.columnar;

import dev.duroc.algebra.BinaryFormat;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.sqltype.DataType;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes one file. Closing it completes the file, and closes its stream. */
public interface BinaryWriter extends Closeable {
  /** Writes a row, whose values are as {@link dev.duroc.algebra.PhysicalType} represents them. */
  void write(@Nullable Object[] row) throws IOException;

  /** The error for a type that a format has no form for. */
  static DurocException cannotWrite(DataType type, BinaryFormat format) {
    return Diagnostic.unsupported("writing " + type + " to " + format)
        .fix("cast the value to another type, such as TEXT")
        .toException();
  }
}
