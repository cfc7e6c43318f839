package dev.duroc.sql;

import dev.duroc.catalog.Catalog;
import dev.duroc.catalog.QualifiedNames;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ParsedSql;
import dev.duroc.sqlparser.tree.TableName;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/**
 * Gives the tables of one query the names that Calcite looks up. A path, as in {@code FROM
 * 'logs/*.csv'}, is a table whose name is the path in single quotes, and a qualifier that means the
 * data directory becomes its schema.
 */
final class TableNameResolver {
  private static final String[] EXTENSIONS = {
    "csv", "tsv", "txt", "tbl", "json", "jsonl", "ndjson"
  };

  private final Map<SqlParserPos, TableName> tables = new LinkedHashMap<>();

  TableNameResolver(ParsedSql parsed) {
    Map<String, String> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (TableName table : parsed.tables()) {
      tables.put(ParsedSql.positionOf(table.span()), table);
      String name = nameOf(table);
      if (table.isPath() && !paths.computeIfAbsent(name, first -> name).equals(name)) {
        // Calcite matches the names of tables in any case.
        throw Diagnostic.unsupported("reading two paths that differ only in case")
            .at(table.span())
            .toException();
      } else if (isInformationSchema(table) && !name.matches("(?i)tables|columns")) {
        throw Diagnostic.unsupported("`" + table.parts().get(0).unquoted() + "." + name + "`")
            .at(table.parts().get(0).span())
            .fix("there are `tables` and `columns`; see also SHOW KEYS and SHOW CREATE TABLE")
            .toException();
      }
    }
  }

  /** Fails if a table's qualifier does not mean the data directory. */
  static void requireKnownSchemas(Collection<TableName> tables) {
    tables.stream()
        .filter(TableNameResolver::isInDataDirectory)
        .forEach(QualifiedNames::requireDataDirectory);
  }

  SqlIdentifier resolve(SqlIdentifier written) {
    TableName table = tables.get(written.getParserPosition());
    if (table == null || !Util.last(written.names).equals(table.last().unquoted())) {
      return written;
    } else if (table.isPath()) {
      return new SqlIdentifier(nameOf(table), written.getParserPosition());
    }
    return isInDataDirectory(table)
        ? new SqlIdentifier(List.of(Catalog.SCHEMA, nameOf(table)), written.getParserPosition())
        : written;
  }

  List<String> pathNames() {
    return tables.values().stream()
        .filter(TableName::isPath)
        .map(TableNameResolver::nameOf)
        .distinct()
        .toList();
  }

  /** Whether this name is the default alias of one of the paths. */
  boolean isStem(String name) {
    return tables.values().stream()
        .anyMatch(table -> table.isPath() && table.stem().equalsIgnoreCase(name));
  }

  /** Where the query first names a table. */
  Optional<Span> locationOf(String name) {
    return tables.values().stream()
        .filter(table -> nameOf(table).equalsIgnoreCase(name))
        .map(table -> table.last().span())
        .findFirst();
  }

  private static String nameOf(TableName table) {
    return table.isPath() ? Catalog.nameForPath(table.last().unquoted()) : table.last().unquoted();
  }

  /** Whether a name has a qualifier that must mean the data directory. {@code emp.csv} has none. */
  private static boolean isInDataDirectory(TableName table) {
    return !table.qualifiers().isEmpty()
        && !isInformationSchema(table)
        && !table.last().is(EXTENSIONS);
  }

  private static boolean isInformationSchema(TableName table) {
    return table.parts().size() == 2
        && table.parts().get(0).unquoted().equalsIgnoreCase(Catalog.INFORMATION_SCHEMA);
  }
}
