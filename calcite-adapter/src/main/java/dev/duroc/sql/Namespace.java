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
 * Everything that a name in FROM can resolve to. A Pig alias shadows a table with the same
 * spelling, and a temporary table or view shadows a persistent one.
 */
public record Namespace(Catalog persistent, Catalog temporary, Aliases aliases, Scripts scripts) {
  /** The relations defined by Pig Latin aliases. Their names are case-sensitive. */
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

    /** The plan for one of the {@link #names}, with SQL types. */
    RelNode plan(String name);
  }

  /** Plans the views that are Pig Latin scripts. */
  public interface Scripts {
    /** The plan for the script at a path, with SQL types. The script may read {@code tables}. */
    RelNode plan(SqlToken path, SqlPlanner tables);
  }

  /** The namespace of the data directory alone, which is all that a persistent view may read. */
  Namespace withoutSession() {
    return new Namespace(persistent, new Catalog(DataDirectory.EMPTY), Aliases.NONE, scripts);
  }

  /** See {@link Catalog#withCachedListing}. */
  <T> T listingOnce(Supplier<T> work) {
    return persistent.withCachedListing(() -> temporary.withCachedListing(work));
  }

  public Namespace withTemporary(Catalog other) {
    return new Namespace(persistent, other, aliases, scripts);
  }

  /** The names of all tables and views, sorted. */
  public List<String> tableNames() {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(temporary.schema().names());
    names.addAll(persistent.tableNames());
    return List.copyOf(names);
  }

  /** The catalog in which to look up a table or view. */
  public Catalog catalogOf(String name) {
    return isTemporary(name) ? temporary : persistent;
  }

  public boolean isTemporary(String name) {
    return temporary.schema().names().contains(name);
  }

  /** The alias that a name resolves to, if any. Case matters only where it disambiguates. */
  Optional<String> alias(String name, List<String> tableNames) {
    List<String> caseInsensitiveMatches =
        aliases.names().stream().filter(name::equalsIgnoreCase).toList();
    if (caseInsensitiveMatches.contains(name)) {
      return Optional.of(name);
    } else if (caseInsensitiveMatches.isEmpty() || tableNames.contains(name)) {
      return Optional.empty();
    }
    List<String> all =
        Stream.concat(
                caseInsensitiveMatches.stream(), tableNames.stream().filter(name::equalsIgnoreCase))
            .distinct()
            .toList();
    if (all.size() > 1) {
      throw Diagnostic.error(ErrorCode.DUPLICATE_NAME, "`" + name + "` could be several relations")
          .because("there are `" + String.join("` and `", all) + "`")
          .fix("write the name in the case of the one that you mean")
          .toException();
    }
    return Optional.of(caseInsensitiveMatches.get(0));
  }

  /** The error for a name that is not among the {@link #tableNames}. */
  DurocException unknown(String name, Span span) {
    return unknown(name, tableNames()).at(span).toException();
  }

  Diagnostic unknown(String name, List<String> known) {
    return persistent.explainUnknownTable(name, ValidationErrors.unknownTable(name, known));
  }
}
