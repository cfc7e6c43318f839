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
  /** What a statement does to a table's files. */
  enum Access {
    /** INSERT, also with OVERWRITE, which carries no old row over. */
    ADD_FILES,
    /** UPDATE, DELETE, TRUNCATE or ALTER. */
    EDIT_ROWS
  }

  /** The table of that name, or else the reason why it cannot be written to. */
  static Target named(String name, Span mention, Access access, Shelf shelf, Step step) {
    Namespace namespace = step.caller().sql().namespace();
    SchemaFile schema = shelf.catalog().schema();
    if (schema.view(name).isPresent()) {
      throw WriteErrors.notATable(name, "a view").orAt(mention);
    } else if (schema.table(name).isEmpty()) {
      Place place = shelf.placeOf(name);
      if (place.owner() == Place.Owner.DUROC) {
        throw WriteErrors.undeclared(name).orAt(mention);
      } else if (place.isUsers()) {
        throw WriteErrors.usersFile(name, place.path().seenFrom(shelf.root())).orAt(mention);
      }
      throw namespace.aliases().names().contains(name)
          ? WriteErrors.notATable(name, "an alias").orAt(mention)
          : WriteErrors.unknownTable(name, namespace.tableNames()).orAt(mention);
    }
    // The lock is a file, and a write that is refused should leave none.
    writablePlace(schema.table(name).orElseThrow(), mention, access, shelf);
    Declaration table =
        shelf
            .lock(step.caller())
            .table(name)
            .orElseThrow(() -> WriteErrors.unknownTable(name, List.of()).orAt(mention));
    return new Target(shelf, table, writablePlace(table, mention, access, shelf));
  }

  @CanIgnoreReturnValue
  private static Place writablePlace(Declaration table, Span mention, Access access, Shelf shelf) {
    Place place = shelf.placeOf(table);
    if (place.owner() == Place.Owner.USER || (place.isUsers() && access == Access.EDIT_ROWS)) {
      throw WriteErrors.usersFile(table.name(), place.path().seenFrom(shelf.root())).orAt(mention);
    }
    shelf
        .tableStoredAt(place.path())
        .filter(owner -> !owner.name().equals(table.name()))
        .ifPresent(
            owner -> {
              throw WriteErrors.secondName(table.name(), owner.name()).orAt(mention);
            });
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
  Lines open(boolean replace) {
    table.requireWritable();
    if (place.isUsers()) {
      return LocatedFiles.open(this, replace);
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
