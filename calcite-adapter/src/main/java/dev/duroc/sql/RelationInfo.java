package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.SchemaFile;
import dev.duroc.catalog.SchemaProvider;
import dev.duroc.diagnostic.DurocException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table or a view, as an entry in a list of them.
 *
 * @param temporary whether it ends with the session. It is then listed in the default schema.
 */
public record RelationInfo(SchemaProvider schema, String name, boolean view, boolean temporary) {
  public static RelationInfo of(SchemaProvider schema, String name, Namespace namespace) {
    return new RelationInfo(
        schema, name, schema.declarations().view(name).isPresent(), namespace.isTemporary(schema));
  }

  /** Lists the tables and views of every schema, by schema and name. */
  public static List<RelationInfo> all(Namespace namespace) {
    Catalog catalog = namespace.catalog();
    return catalog.withCachedListing(
        () ->
            catalog.schemaNames().stream()
                .flatMap(name -> catalog.schema(name).stream())
                .flatMap(schema -> readable(schema, namespace).stream())
                .toList());
  }

  /** Lists the tables and views of one schema, by name. */
  public static List<RelationInfo> in(SchemaProvider schema, Namespace namespace) {
    return list(
        schema.equals(namespace.catalog().defaultSchema())
            ? List.of(namespace.temporary(), schema)
            : List.of(schema),
        namespace);
  }

  /** Lists the tables and views that need no qualifier, by name. */
  public static List<RelationInfo> visible(Namespace namespace) {
    return list(namespace.searchedSchemas(), namespace);
  }

  /**
   * A subfolder's {@code schema.sql} may be some other program's, and must not hide the other
   * schemas.
   */
  private static List<RelationInfo> readable(SchemaProvider schema, Namespace namespace) {
    try {
      return in(schema, namespace);
    } catch (DurocException e) {
      if (schema.equals(namespace.catalog().defaultSchema())) {
        throw e;
      }
      return List.of();
    }
  }

  private static List<RelationInfo> list(List<SchemaProvider> schemas, Namespace namespace) {
    Map<String, RelationInfo> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (SchemaProvider schema : schemas) {
      SchemaFile declared = schema.declarations();
      schema
          .tableNames()
          .forEach(
              name ->
                  byName.putIfAbsent(
                      name,
                      new RelationInfo(
                          schema,
                          name,
                          declared.view(name).isPresent(),
                          namespace.isTemporary(schema))));
    }
    return List.copyOf(byName.values());
  }
}
