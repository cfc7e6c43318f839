package dev.duroc.database;

import dev.duroc.catalog.Declaration;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Source;
import dev.duroc.sql.Query;
import dev.duroc.sqltext.Tokens;
import dev.duroc.statement.DerivedColumns;
import dev.duroc.statement.SqlStatement;
import dev.duroc.statement.SqlStatement.Heading;
import dev.duroc.statement.SqlStatement.IfExists;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One CREATE TABLE. It makes a folder for the rows, unless there are files of the table's name or
 * at its LOCATION, which it then only describes.
 */
final class TableCreation {
  private final Database database;
  private final Step step;
  private final Heading heading;
  private final String name;
  private final Shelf shelf;
  private final Setups setups;

  TableCreation(Database database, Heading heading, Step step) {
    this.database = database;
    this.step = step;
    this.heading = heading;
    name = heading.name().unquoted();
    shelf = database.shelf(heading.temporary());
    setups = step.caller().setups();
  }

  long create(SqlStatement.CreateTable create) {
    return create(create.declaration(), create.declaration().body().text(), null);
  }

  long create(SqlStatement.CreateTableLoad create) {
    Declaration table = create.declaration();
    return create(table, table.body().text(), step.rows(step.caller().load(create.load(), table)));
  }

  long create(SqlStatement.CreateTableAs create) {
    Query query = step.caller().sql().prepare(create.query());
    String body = DerivedColumns.body(create, query);
    Declaration wanted =
        Declaration.parse(heading.name(), new Tokens(new Source(SchemaFile.NAME, body).whole()));
    return create(wanted, body, step.rows(query, step.argumentsIn(create.query())));
  }

  private long create(Declaration wanted, String body, @Nullable Rows rows) {
    if (!shelf.isLasting() && wanted.location() != null) {
      throw Diagnostic.unsupported("LOCATION for a temporary table").toException();
    } else if (isSettledByUsersFile(wanted, rows != null)) {
      return 0;
    }
    SchemaFile schema = shelf.lock(step.caller());
    if (schema.view(name).isPresent()) {
      throw WriteErrors.exists("view", heading.name());
    }
    Declaration old = schema.table(name).orElse(null);
    Target target = new Target(shelf, wanted, shelf.placeOf(wanted));
    Place place = target.place();
    if (old != null && !mayReplace(old, target)) {
      keep(old, wanted, rows != null);
      return 0;
    }
    SchemaFile changed = schema.defining(name, heading.declaring(body));
    boolean replacesOwnRows =
        old != null && place.owner() == Place.Owner.DUROC && !heading.external();
    if (place.owner() == Place.Owner.NOBODY || replacesOwnRows) {
      return fill(target, rows, changed);
    } else if (rows == null) {
      shelf.catalog().table(wanted);
      shelf.save(changed, step);
      found(place);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(wanted, place.path().seenFrom(shelf.root()));
    }
    return 0;
  }

  /**
   * Deals with a statement that a file of the user's leaves nothing to write for. That needs no
   * lock, which would be a new file in their folder.
   */
  private boolean isSettledByUsersFile(Declaration wanted, boolean hasRows) {
    Place place = shelf.placeOf(wanted);
    SchemaFile schema = shelf.catalog().schema();
    if (place.owner() != Place.Owner.USER || schema.view(name).isPresent()) {
      return false;
    }
    Declaration old = schema.table(name).orElse(null);
    if (old != null && heading.ifExists() != IfExists.REPLACE) {
      keep(old, wanted, hasRows);
      return true;
    } else if (!hasRows) {
      shelf.catalog().table(wanted);
    } else if (heading.ifExists() != IfExists.KEEP) {
      throw WriteErrors.inTheWay(wanted, place.path().seenFrom(shelf.root()));
    }
    return hasRows;
  }

  private boolean mayReplace(Declaration old, Target target) {
    Place place = target.place();
    if (!Objects.equals(old.location(), target.table().location())) {
      return false;
    }
    boolean alike = Tokens.areAlike(old.body(), target.table().body());
    if (heading.ifExists() == IfExists.REPLACE || (alike && place.owner() == Place.Owner.NOBODY)) {
      return true;
    }
    return heading.ifExists() == IfExists.FAIL
        && place.owner() == Place.Owner.DUROC
        && setups.mayBeRerun(place, step)
        && ((alike && target.isEmpty())
            || note(place).isAllMadeBy(setups.marksOf(step), target.files()));
  }

  /** Leaves the table as it is, if that is what the statement asks for or comes to. */
  private void keep(Declaration old, Declaration wanted, boolean hasRows) {
    Place place = shelf.placeOf(old);
    boolean rerun = setups.mayBeRerun(place, step) && Tokens.areAlike(old.body(), wanted.body());
    boolean onlyDescribes = !hasRows && (place.isUsers() || heading.external());
    if (heading.ifExists() == IfExists.KEEP || (rerun && onlyDescribes)) {
      found(place);
    } else {
      throw rerun && !place.isUsers()
          ? WriteErrors.changedSince(heading.name())
          : WriteErrors.exists("table", heading.name());
    }
  }

  /**
   * A new table is declared before its folder appears, so that whatever a crash leaves can be
   * created again or dropped.
   */
  private long fill(Target target, @Nullable Rows rows, SchemaFile changed) {
    Place place = target.place();
    setups.made(place, step);
    if (rows == null && place.owner() == Place.Owner.NOBODY && target.table().location() != null) {
      // As in Hive, the files may be put there later.
      shelf.storage().makeDirectories(place.path());
      shelf.save(changed, step);
      return 0;
    }
    try (TableWriter writer = database.open(target, TableWriter.Mode.OVERWRITE, step)) {
      long count =
          rows == null
              ? 0
              : writer.write(rows, IntStream.range(0, rows.types().size()).boxed().toList(), step);
      if (place.owner() == Place.Owner.NOBODY) {
        shelf.save(changed, step);
        database.commit(writer);
      } else {
        shelf.saveAfter(() -> database.commit(writer), changed, step);
      }
      return count;
    } catch (DurocException e) {
      setups.dropped(place);
      throw e;
    }
  }

  private void found(Place place) {
    boolean written = place.owner() != Place.Owner.USER && place.owner() != Place.Owner.NOBODY;
    setups.found(place, written ? note(place) : ScriptNote.BLANK, step);
  }

  private ScriptNote note(Place place) {
    return ScriptNote.parse(shelf.scriptNote(place).read());
  }
}
