package dev.duroc.database;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.storage.Entry;
import dev.duroc.storage.TableFolder;
import java.util.List;

/** A table that may be written to, on a shelf that is locked. */
record Target(Shelf shelf, Declaration table, Place place) {
  /** The table of that name, or else the reason why it cannot be written to. */
  static Target named(String name, Span mention, Shelf shelf, Step step) {
    Namespace namespace = step.caller().sql().namespace();
    SchemaFile schema = shelf.catalog().schema();
    if (schema.view(name).isPresent()) {
      throw WriteErrors.notATable(name, "a view").orAt(mention);
    } else if (schema.table(name).isEmpty()) {
      Place place = shelf.placeOf(name);
      if (place.owner() != Place.Owner.NOBODY) {
        throw WriteErrors.usersFile(name, place.path().seenFrom(shelf.root())).orAt(mention);
      }
      throw namespace.aliases().names().contains(name)
          ? WriteErrors.notATable(name, "an alias").orAt(mention)
          : WriteErrors.unknownTable(name, namespace.tableNames()).orAt(mention);
    }
    // The lock is a file, and a write that is refused should leave none.
    writablePlace(schema.table(name).orElseThrow(), mention, shelf);
    Declaration table =
        shelf
            .lock(step.caller())
            .table(name)
            .orElseThrow(() -> WriteErrors.unknownTable(name, List.of()).orAt(mention));
    return new Target(shelf, table, writablePlace(table, mention, shelf));
  }

  @CanIgnoreReturnValue
  private static Place writablePlace(Declaration table, Span mention, Shelf shelf) {
    Place place = shelf.placeOf(table);
    if (place.owner() == Place.Owner.USER) {
      throw WriteErrors.usersFile(table.name(), place.path().seenFrom(shelf.root())).orAt(mention);
    }
    return place;
  }

  List<Entry> files() {
    return shelf.files(place);
  }

  boolean isEmpty() {
    return files().stream().allMatch(file -> !file.isDirectory() && file.size() == 0);
  }

  /** The rows that it has now. */
  Rows rows(Step step) {
    return isEmpty()
        ? Rows.NONE
        : step.rows(shelf.catalog(), shelf.catalog().table(table), step.text());
  }

  /** Starts the file that adds to the rows, or that replaces them. */
  Lines open(boolean replace, Step step) {
    if (place.isUsers()) {
      return LocatedFiles.open(this, replace, step);
    }
    shelf.requireRoom(table, place);
    TableFolder folder = shelf.folder(place);
    char delimiter = table.storedDelimiter();
    if (replace && !folder.strangers().isEmpty()) {
      throw WriteErrors.stranger(folder.strangers().get(0).path().seenFrom(shelf.root()));
    }
    return new Lines(
        replace ? folder.replace(delimiter) : folder.append(delimiter),
        delimiter,
        /* mayQuote= */ true);
  }
}
