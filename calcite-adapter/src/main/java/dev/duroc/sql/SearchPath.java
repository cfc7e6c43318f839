package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import java.util.List;

/**
 * How the names of tables are resolved.
 *
 * @param schemas where a name without a qualifier is looked for, in order. They need not exist.
 */
public record SearchPath(List<String> schemas, Qualifiers qualifiers) {
  public static final SearchPath DEFAULT = of(List.of(Catalog.SCHEMA));

  /** What a qualifier means. */
  public enum Qualifiers {
    /** It must name a schema. */
    RESOLVED,
    /**
     * One that names no schema is left out, as in a {@code schema.sql} that another system wrote.
     */
    IGNORED_IF_UNKNOWN,
    IGNORED
  }

  public static SearchPath of(List<String> schemas) {
    return new SearchPath(schemas, Qualifiers.RESOLVED);
  }

  public SearchPath with(Qualifiers other) {
    return new SearchPath(schemas, other);
  }
}
