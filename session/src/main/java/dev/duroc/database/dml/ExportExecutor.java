package dev.duroc.database.dml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.duroc.catalog.DirectorySchema;
import dev.duroc.catalog.TableOptions;
import dev.duroc.database.store.RecordFormatter;
import dev.duroc.database.store.RowSource;
import dev.duroc.database.store.StatementContext;
import dev.duroc.database.store.TableStore;
import dev.duroc.database.store.WriteErrors;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.format.columnar.BinaryWriter;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.sqllexer.SqlToken;
import dev.duroc.sqlparser.tree.SqlStatement;
import dev.duroc.sqltype.TypedValueFormatter;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.StagedOutput;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.CompressionCodec;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.table.PartWriter;
import dev.duroc.storage.table.RecordSink;
import dev.duroc.storage.table.TableFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Executes a statement that writes a query's rows to files that are no table's. */
record ExportExecutor(StatementContext context) {
  /** Executes COPY TO. Like STORE, it is outside any transaction, and overwrites nothing. */
  long intoFile(SqlStatement.CopyTo copy) {
    SqlToken written = requireNonNull(copy.path());
    Storage disk = context.stores().disk();
    PlannedQuery query = context.sql().prepare(copy.query()).requireBound();
    CopyTarget target = CopyTarget.of(copy, query, context.clock().zone());
    LongAdder count = new LongAdder();
    try {
      FilePath path =
          disk.resolve(context.host().directory(/* local= */ false), written.unquoted());
      try (StagedOutput output = disk.stage(path)) {
        try {
          try (OutputStream file =
              new BufferedOutputStream(
                  CompressionCodec.of(path).compressForTools(output.createFile(path)))) {
            BinaryWriter rows = target.open(file);
            context
                .host()
                .run(
                    CopyTarget.binaryFormat(copy).isPresent() ? query.plan() : query.resultPlan(),
                    row -> {
                      write(row, rows, output);
                      count.increment();
                    });
            rows.close();
          }
          output.publish();
        } catch (IOException e) {
          throw output.failure(e);
        }
      }
    } catch (DurocException e) {
      throw e.diagnostic().code() == ErrorCode.CANCELLED ? e : e.orAt(written.span());
    }
    return count.sum();
  }

  /**
   * Executes INSERT OVERWRITE DIRECTORY. The folder has a managed table's form, and is replaced at
   * the commit.
   */
  long intoDirectory(SqlStatement.InsertDirectory insert) {
    char delimiter = TableOptions.delimiterOf(insert);
    Storage disk = context.stores().disk();
    FilePath path =
        disk.resolve(context.host().directory(insert.local()), insert.path().unquoted());
    disk.checkAccess(path, AccessControl.Access.WRITE);
    TableStore store =
        context
            .stores()
            .persistent()
            .orElseThrow(
                () ->
                    Diagnostic.unsupported("INSERT OVERWRITE DIRECTORY with no data directory")
                        .toException());
    DirectorySchema schema = store.catalog().defaultSchema();
    TableFolder folder =
        context
            .locked(
                () ->
                    Optional.of(
                        replaceable(new TableFolder(store.storage(), path), schema, insert)),
                unused -> schema)
            .orElseThrow();
    RowSource rows = context.query(insert.query());
    RecordFormatter formatter = RecordFormatter.of(delimiter);
    LongAdder count = new LongAdder();
    try (RecordSink sink =
        new PartWriter(folder, store.files(), delimiter, PartWriter.Mode.REPLACE)) {
      rows.forEach(
          values -> {
            @Nullable String[] row = new String[values.length];
            Arrays.setAll(
                row,
                i ->
                    values[i] == null
                        ? null
                        : TypedValueFormatter.of(values[i], rows.types().get(i)));
            byte[] record = formatter.record(row).getBytes(UTF_8);
            sink.write(record, 0, record.length);
            count.increment();
          });
      sink.finish();
    }
    return count.sum();
  }

  private TableFolder replaceable(
      TableFolder folder, DirectorySchema schema, SqlStatement.InsertDirectory insert) {
    if (context.locator(schema).tableStoredAt(folder.path()).isPresent()
        || !(folder.isVacant() || (folder.exists() && folder.foreignFiles().isEmpty()))) {
      throw WriteErrors.directoryInUse(insert.path());
    }
    return folder;
  }

  private static void write(@Nullable Object[] row, BinaryWriter file, StagedOutput output) {
    try {
      file.write(row);
    } catch (IOException e) {
      throw output.failure(e);
    }
  }
}
