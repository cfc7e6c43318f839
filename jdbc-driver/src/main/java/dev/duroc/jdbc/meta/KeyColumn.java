package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNull;

import dev.duroc.session.Session;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row of SHOW KEYS, with conversions to the rows of JDBC's metadata results. */
record KeyColumn(
    String table,
    String key,
    String kind,
    short position,
    String column,
    @Nullable String parentTable,
    @Nullable String parentColumn) {

  static KeyColumn of(Object row) {
    List<?> values = (List<?>) row;
    return new KeyColumn(
        (String) values.get(0),
        (String) values.get(1),
        (String) values.get(2),
        ((Integer) values.get(3)).shortValue(),
        (String) values.get(4),
        (String) values.get(5),
        (String) values.get(6));
  }

  boolean isPrimary() {
    return kind.equals("primary");
  }

  boolean isForeign() {
    return parentTable != null;
  }

  MetadataResult.Row asPrimaryKey() {
    return inTable(MetadataResult.PRIMARY_KEYS).set("KEY_SEQ", position).set("PK_NAME", key);
  }

  /** There are no indexes, but JDBC reports a unique key as a unique index. */
  MetadataResult.Row asIndex() {
    return inTable(MetadataResult.INDEXES)
        .set("NON_UNIQUE", false)
        .set("INDEX_NAME", key)
        .set("TYPE", DatabaseMetaData.tableIndexOther)
        .set("ORDINAL_POSITION", position);
  }

  MetadataResult.Row asForeignKey(List<KeyColumn> all) {
    List<String> referenced =
        all.stream()
            .filter(it -> it.key.equals(key))
            .map(it -> requireNonNull(it.parentColumn))
            .sorted()
            .toList();
    Optional<String> parentKey =
        all.stream()
            .filter(it -> it.table.equals(parentTable) && !it.isForeign())
            .map(KeyColumn::key)
            .filter(name -> columnsOf(name, all).equals(referenced))
            .findFirst();
    return MetadataResult.FOREIGN_KEYS
        .row()
        .set("PKTABLE_SCHEM", Session.SCHEMA)
        .set("PKTABLE_NAME", parentTable)
        .set("PKCOLUMN_NAME", parentColumn)
        .set("FKTABLE_SCHEM", Session.SCHEMA)
        .set("FKTABLE_NAME", table)
        .set("FKCOLUMN_NAME", column)
        .set("KEY_SEQ", position)
        .set("UPDATE_RULE", (short) DatabaseMetaData.importedKeyNoAction)
        .set("DELETE_RULE", (short) DatabaseMetaData.importedKeyNoAction)
        .set("FK_NAME", key)
        .set("PK_NAME", parentKey.orElse(null))
        .set("DEFERRABILITY", (short) DatabaseMetaData.importedKeyNotDeferrable);
  }

  /** Takes the column's type from its row in {@link MetadataResult#COLUMNS}. */
  MetadataResult.Row asRowIdentifier(Object described) {
    MetadataResult.Row row = MetadataResult.ROW_IDENTIFIER.row();
    for (String attribute : List.of("COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "COLUMN_SIZE")) {
      row.set(attribute, MetadataResult.COLUMNS.get(described, attribute));
    }
    Integer digits =
        requireNonNull((Integer) MetadataResult.COLUMNS.get(described, "DECIMAL_DIGITS"));
    return row.set("SCOPE", (short) DatabaseMetaData.bestRowSession)
        .set("DECIMAL_DIGITS", digits.shortValue())
        .set("PSEUDO_COLUMN", (short) DatabaseMetaData.bestRowNotPseudo);
  }

  private static List<String> columnsOf(String key, List<KeyColumn> all) {
    return all.stream().filter(it -> it.key.equals(key)).map(KeyColumn::column).sorted().toList();
  }

  private MetadataResult.Row inTable(MetadataResult metadataResult) {
    return metadataResult
        .row()
        .set("TABLE_SCHEM", Session.SCHEMA)
        .set("TABLE_NAME", table)
        .set("COLUMN_NAME", column);
  }
}
