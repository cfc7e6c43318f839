package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.sqlparser.SqlParser;
import java.util.List;
import java.util.Optional;

/** The errors for names that lead to no schema or table. */
public final class SchemaErrors {
  private SchemaErrors() {}

  public static Diagnostic unknownSchema(String name, Catalog catalog) {
    List<String> known = catalog.schemaNames();
    return Diagnostic.error(ErrorCode.UNKNOWN_SCHEMA, "no schema named `" + name + "`")
        .because(
            known.size() == 1
                ? "the one schema is `" + Catalog.SCHEMA + "`, the data directory"
                : "the schemas are " + String.join(", ", known))
        .fix(
            SpellingSuggester.suggest(
                name,
                known,
                "a schema is a subfolder of the data directory; CREATE SCHEMA makes one"));
  }

  /** Adds a hint to an unknown-table error, if another schema has a table of that name. */
  static Optional<Diagnostic> inOtherSchema(String name, Catalog catalog, Diagnostic unknown) {
    return catalog.schemaNames().stream()
        .filter(schema -> catalog.schema(schema).filter(found -> contains(found, name)).isPresent())
        .findFirst()
        .map(
            schema ->
                unknown.fix(
                    "did you mean `"
                        + SqlParser.quoteIfNeeded(schema)
                        + "."
                        + SqlParser.quoteIfNeeded(name)
                        + "`?"));
  }

  private static boolean contains(SchemaProvider schema, String name) {
    try {
      return schema.contains(name);
    } catch (DurocException unreadable) {
      return false;
    }
  }
}
