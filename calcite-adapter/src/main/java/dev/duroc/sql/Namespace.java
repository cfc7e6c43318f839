package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.DataDirectory;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.validate.ValidationErrors;
import dev.duroc.sqllexer.SqlToken;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * All that a name in FROM can stand for. An alias hides a table of the same spelling, and a
 * temporary table or view hides a lasting one.
 */
public record Namespace(Catalog lasting, Catalog temporary, Aliases aliases, Scripts scripts) {
  /** The relations that Pig Latin has named, whose case matters. */
  public interface Aliases {
    Aliases NONE =
        new Aliases() {
          @Override
          public List<String> names() {
            return List.of();
          }

          @Override
          public RelNode plan(String name) {
            throw new IllegalStateException("there is no alias " + name);
          }
        };

    List<String> names();

    /** The rows of one of the {@link #names}, with SQL's types. */
    RelNode plan(String name);
  }

  /** Plans the views that are Pig Latin scripts. */
  public interface Scripts {
    /** The rows of the script at a path, with SQL's types. The script may read {@code tables}. */
    RelNode plan(SqlToken path, SqlPlanner tables);
  }

  /** Just what is in the data directory, which is all that a lasting view may read. */
  Namespace withoutSession() {
    return new Namespace(lasting, new Catalog(DataDirectory.EMPTY), Aliases.NONE, scripts);
  }

  /** See {@link Catalog#listingOnce}. */
  <T> T listingOnce(Supplier<T> work) {
    return lasting.listingOnce(() -> temporary.listingOnce(work));
  }

  public Namespace withTemporary(Catalog other) {
    return new Namespace(lasting, other, aliases, scripts);
  }

  /** The names of the tables and the views, sorted. */
  public List<String> tableNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(temporary.schema().names());
    names.addAll(lasting.tableNames());
    return List.copyOf(names);
  }

  /** The catalog to look for a table or a view in. */
  public Catalog catalogOf(String name) {
    return isTemporary(name) ? temporary : lasting;
  }

  public boolean isTemporary(String name) {
    return temporary.schema().names().contains(name);
  }

  /** The alias that a name means, if it means one. Only where case decides does it matter. */
  Optional<String> alias(String name, List<String> tableNames) {
    List<String> near = aliases.names().stream().filter(name::equalsIgnoreCase).toList();
    if (near.contains(name)) {
      return Optional.of(name);
    } else if (near.isEmpty() || tableNames.contains(name)) {
      return Optional.empty();
    }
    List<String> all =
        Stream.concat(near.stream(), tableNames.stream().filter(name::equalsIgnoreCase))
            .distinct()
            .toList();
    if (all.size() > 1) {
      throw Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + name + "` could be several relations")
          .because("there are `" + String.join("` and `", all) + "`")
          .fix("write the name in the case of the one that you mean")
          .toException();
    }
    return Optional.of(near.get(0));
  }

  /** The error for a name that is not among the {@link #tableNames}. */
  DurocException unknown(String name, Span span) {
    return unknown(name, tableNames()).at(span).toException();
  }

  Diagnostic unknown(String name, List<String> known) {
    return lasting.explainAbsence(name, ValidationErrors.unknownTable(name, known));
  }
}
