package dev.duroc.session.result;

import dev.duroc.catalog.SchemaFile;
import dev.duroc.sql.Namespace;
import java.util.List;

/** A table or a view, as an entry in a list of tables. */
public record TableInfo(String name, boolean view, boolean temporary) {
  public static List<TableInfo> in(Namespace namespace) {
    SchemaFile persistent = namespace.persistent().schema();
    SchemaFile temporary = namespace.temporary().schema();
    return namespace.tableNames().stream()
        .map(
            name -> {
              boolean isTemporary = temporary.names().contains(name);
              return new TableInfo(
                  name, (isTemporary ? temporary : persistent).view(name).isPresent(), isTemporary);
            })
        .toList();
  }
}
