package dev.duroc.database.dml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.duroc.algebra.BinaryFormat;
import dev.duroc.format.binary.BinaryFileWriter;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.format.columnar.BlockCodec;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqlparser.tree.SqlStatement.Setting;
import dev.duroc.sqlparser.tree.TableSyntax;
import dev.duroc.sqltype.DataType;
import dev.duroc.value.SqlTimeZone;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The format of the file that COPY TO writes: the one that FORMAT names, or that its extension
 * does.
 */
interface CopyTarget {
  BinaryWriter open(OutputStream file) throws IOException;

  static CopyTarget of(SqlStatement.CopyTo copy, PlannedQuery query, SqlTimeZone zone) {
    return binaryFormat(copy)
        .map(format -> binary(copy, format, query))
        .orElseGet(() -> text(new CopyFormat(copy.options(), query, zone)));
  }

  static Optional<BinaryFormat> binaryFormat(SqlStatement.CopyTo copy) {
    return BinaryFormat.named(
        option(copy, "format")
            .map(TableSyntax.Text::value)
            .orElseGet(() -> FilenameUtils.getExtension(requireNonNull(copy.path()).unquoted())));
  }

  private static CopyTarget binary(
      SqlStatement.CopyTo copy, BinaryFormat format, PlannedQuery query) {
    Set<String> allowed = Sets.newHashSet("format", "compression");
    for (Setting option : copy.options()) {
      if (!allowed.remove(option.name().value().toLowerCase(Locale.ROOT))
          || option.value() == null) {
        throw CopyFormat.invalid(
            option, format + " takes one FORMAT and one COMPRESSION, each with a value");
      }
    }
    BlockCodec codec =
        option(copy, "compression")
            .map(name -> BlockCodec.named(name.value(), name.span()))
            .orElse(BlockCodec.SNAPPY);
    DataType schema =
        DataType.struct(
            Streams.zip(
                    query.columnNames().stream(),
                    query.plan().getRowType().getFieldList().stream(),
                    (name, field) -> new DataType.Field(name, DataType.of(field.getType())))
                .toList());
    return file -> new BinaryFileWriter(file, format, schema, codec);
  }

  private static CopyTarget text(CopyFormat format) {
    return file -> {
      file.write(format.header().getBytes(UTF_8));
      return new BinaryWriter() {
        @Override
        public void write(@Nullable Object[] row) throws IOException {
          file.write(format.line(row).getBytes(UTF_8));
        }

        @Override
        public void close() throws IOException {
          file.close();
        }
      };
    };
  }

  private static Optional<TableSyntax.Text> option(SqlStatement.CopyTo copy, String name) {
    return copy.options().stream()
        .filter(option -> option.name().value().equalsIgnoreCase(name))
        .findFirst()
        .map(Setting::value);
  }
}
