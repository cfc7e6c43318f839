package dev.duroc.session.result;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.RelationName;
import dev.duroc.diagnostic.Span;
import dev.duroc.sql.Namespace;
import dev.duroc.sql.RelationInfo;

/** A table or a view, as an entry in a list of tables. */
public record TableInfo(String schema, String name, boolean view, boolean temporary) {
  public static TableInfo of(RelationInfo relation) {
    return new TableInfo(
        relation.schema().name(), relation.name(), relation.view(), relation.temporary());
  }

  public boolean isInDefaultSchema() {
    return schema.equals(Catalog.SCHEMA);
  }

  /** A name that means this table, whatever the search path. */
  public RelationName qualifiedName() {
    return RelationName.of(
        temporary && isInDefaultSchema() ? Namespace.TEMPORARY_SCHEMA : schema, name, Span.NOWHERE);
  }
}
