package dev.duroc.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.InMemoryScan;
import dev.duroc.algebra.PlanRewriter;
import dev.duroc.catalog.Table;
import dev.duroc.storage.fs.InputFile;
import dev.duroc.storage.fs.InputFiles;
import dev.duroc.value.Tuple;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * Puts made-up tables in the place of the real ones. SQL gets their values. A LOAD gets the text of
 * a file, so that it reads them just as it would the real one.
 */
final class TableSubstitution implements InputFiles {
  private final Map<FileScan, TestTable> sheets = new LinkedHashMap<>();
  private final List<String> obstacles = new ArrayList<>();
  private TestDatabase database = new TestDatabase(Map.of());

  /** Matches each scan to the table that has the same files. */
  TableSubstitution(List<ComparedPlan> sides, Map<FileScan, Table> known) {
    ComparedPlan teacher = sides.get(0);
    Map<Set<URI>, Supplier<TestTable>> byFiles = new HashMap<>();
    known.forEach(
        (scan, table) ->
            byFiles.putIfAbsent(
                filesOf(scan, teacher),
                Suppliers.memoize(() -> new TestTable(table, scan, teacher))));
    for (ComparedPlan comparedPlan : sides) {
      for (FileScan scan : comparedPlan.scans()) {
        Supplier<TestTable> sheet = byFiles.get(filesOf(scan, comparedPlan));
        if (sheet == null) {
          obstacles.add("`" + scan.location() + "` is not all of one table");
        } else if (!canRead(scan.format(), sheet.get())) {
          obstacles.add("no file can be made that would load as `" + scan.location() + "` does");
        } else {
          sheets.put(scan, sheet.get());
        }
      }
    }
  }

  private static Set<URI> filesOf(FileScan scan, ComparedPlan comparedPlan) {
    return Set.copyOf(Lists.transform(comparedPlan.files().list(scan.location()), InputFile::uri));
  }

  private static boolean canRead(FileFormat format, TestTable table) {
    boolean opensFilesItself =
        format instanceof FileFormat.Loader loader && loader.ofOneFile() == null;
    return format instanceof FileFormat.OfTable
        ? table.table().columns().stream().allMatch(column -> column.type().nested() == null)
            && format.equals(table.table().format())
        : table.isWritable() && !opensFilesItself;
  }

  /** Why no tables can be made up, if none can. */
  Optional<String> obstacle() {
    return obstacles.stream().findFirst();
  }

  List<TestTable> sheets() {
    return sheets.values().stream().distinct().toList();
  }

  @Nullable TestTable sheetOf(FileScan scan) {
    return sheets.get(scan);
  }

  void use(TestDatabase next) {
    database = next;
  }

  /** The plan that reads whatever tables are in {@linkplain #use use} when it runs. */
  RelNode in(RelNode plan) {
    return new PlanRewriter(
            node ->
                node instanceof FileScan scan && scan.format() instanceof FileFormat.OfTable
                    ? new InMemoryScan(scan, () -> valuesOf(scan))
                    : node)
        .apply(plan);
  }

  private List<Tuple> valuesOf(FileScan scan) {
    TestTable table = requireNonNull(sheets.get(scan));
    return Lists.transform(
        database.of(table),
        row ->
            new Tuple(
                scan.columns().stream()
                    .map(column -> table.columnAt(column.position()))
                    .map(column -> table.valueOf(column, row.get(column)))
                    .toArray()));
  }

  @Override
  public List<InputFile> list(FileLocation location) {
    TestTable table =
        sheets.entrySet().stream()
            .filter(entry -> entry.getKey().location().equals(location))
            .findFirst()
            .orElseThrow()
            .getValue();
    int size = table.write(database.of(table)).length;
    return table.files().stream()
        .limit(1)
        .map(file -> new InputFile(file.uri(), file.name(), size, true, location.span()))
        .toList();
  }

  @Override
  public InputStream open(InputFile file, long offset) {
    TestTable table =
        sheets.values().stream()
            .filter(it -> Lists.transform(it.files(), InputFile::uri).contains(file.uri()))
            .findFirst()
            .orElseThrow();
    byte[] text = table.write(database.of(table));
    return new ByteArrayInputStream(text, (int) offset, text.length);
  }
}
