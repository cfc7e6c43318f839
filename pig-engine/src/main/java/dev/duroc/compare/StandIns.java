package dev.duroc.compare;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.duroc.algebra.FileFormat;
import dev.duroc.algebra.FileScan;
import dev.duroc.algebra.GivenRows;
import dev.duroc.algebra.Location;
import dev.duroc.algebra.PlanRewrite;
import dev.duroc.catalog.Table;
import dev.duroc.storage.InputFile;
import dev.duroc.storage.Inputs;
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
final class StandIns implements Inputs {
  private final Map<FileScan, Sheet> sheets = new LinkedHashMap<>();
  private final List<String> obstacles = new ArrayList<>();
  private Tables tables = new Tables(Map.of());

  /** Matches each scan to the table that has the same files. */
  StandIns(List<Side> sides, Map<FileScan, Table> known) {
    Side teacher = sides.get(0);
    Map<Set<URI>, Supplier<Sheet>> byFiles = new HashMap<>();
    known.forEach(
        (scan, table) ->
            byFiles.putIfAbsent(
                filesOf(scan, teacher), Suppliers.memoize(() -> new Sheet(table, scan, teacher))));
    for (Side side : sides) {
      for (FileScan scan : side.scans()) {
        Supplier<Sheet> sheet = byFiles.get(filesOf(scan, side));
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

  private static Set<URI> filesOf(FileScan scan, Side side) {
    return Set.copyOf(Lists.transform(side.files().list(scan.location()), InputFile::uri));
  }

  private static boolean canRead(FileFormat format, Sheet sheet) {
    boolean opensFilesItself =
        format instanceof FileFormat.Loader loader && loader.ofOneFile() == null;
    return format instanceof FileFormat.OfTable
        ? sheet.table().columns().stream().allMatch(column -> column.type().nested() == null)
            && format.equals(sheet.table().format())
        : sheet.isWritable() && !opensFilesItself;
  }

  /** Why no tables can be made up, if none can. */
  Optional<String> obstacle() {
    return obstacles.stream().findFirst();
  }

  List<Sheet> sheets() {
    return sheets.values().stream().distinct().toList();
  }

  @Nullable Sheet sheetOf(FileScan scan) {
    return sheets.get(scan);
  }

  void use(Tables next) {
    tables = next;
  }

  /** The plan that reads whatever tables are in {@linkplain #use use} when it runs. */
  RelNode in(RelNode plan) {
    return new PlanRewrite(
            node ->
                node instanceof FileScan scan && scan.format() instanceof FileFormat.OfTable
                    ? new GivenRows(scan, () -> valuesOf(scan))
                    : node)
        .apply(plan);
  }

  private List<Tuple> valuesOf(FileScan scan) {
    Sheet sheet = requireNonNull(sheets.get(scan));
    return Lists.transform(
        tables.of(sheet),
        row ->
            new Tuple(
                scan.columns().stream()
                    .map(column -> sheet.columnAt(column.position()))
                    .map(column -> sheet.valueOf(column, row.get(column)))
                    .toArray()));
  }

  @Override
  public List<InputFile> list(Location location) {
    Sheet sheet =
        sheets.entrySet().stream()
            .filter(entry -> entry.getKey().location().equals(location))
            .findFirst()
            .orElseThrow()
            .getValue();
    int size = sheet.write(tables.of(sheet)).length;
    return sheet.files().stream()
        .limit(1)
        .map(file -> new InputFile(file.uri(), file.name(), size, true, location.span()))
        .toList();
  }

  @Override
  public InputStream open(InputFile file, long offset) {
    Sheet sheet =
        sheets.values().stream()
            .filter(it -> Lists.transform(it.files(), InputFile::uri).contains(file.uri()))
            .findFirst()
            .orElseThrow();
    byte[] text = sheet.write(tables.of(sheet));
    return new ByteArrayInputStream(text, (int) offset, text.length);
  }
}
