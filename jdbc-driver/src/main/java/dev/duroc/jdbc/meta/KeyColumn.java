package dev.duroc.jdbc.meta;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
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
    @Nullable String parentColumn,
    String schema,
    @Nullable String parentSchema,
    @Nullable String onUpdate,
    @Nullable String onDelete,
    String timing) {
  /** JDBC's codes for the actions and timings of foreign keys. */
  private static final ImmutableMap<String, Integer> CODES =
      ImmutableMap.of(
          "no action",
          DatabaseMetaData.importedKeyNoAction,
          "restrict",
          DatabaseMetaData.importedKeyRestrict,
          "cascade",
          DatabaseMetaData.importedKeyCascade,
          "set null",
          DatabaseMetaData.importedKeySetNull,
          "set default",
          DatabaseMetaData.importedKeySetDefault,
          "not deferrable",
          DatabaseMetaData.importedKeyNotDeferrable,
          "initially immediate",
          DatabaseMetaData.importedKeyInitiallyImmediate,
          "initially deferred",
          DatabaseMetaData.importedKeyInitiallyDeferred);

  static KeyColumn of(Object row) {
    List<?> values = (List<?>) row;
    return new KeyColumn(
        (String) values.get(0),
        (String) values.get(1),
        (String) values.get(2),
        ((Integer) values.get(3)).shortValue(),
        (String) values.get(4),
        (String) values.get(5),
        (String) values.get(6),
        (String) values.get(7),
        (String) values.get(8),
        (String) values.get(9),
        (String) values.get(10),
        (String) values.get(11));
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

  /** JDBC reports a unique key as a unique index. */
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
            .filter(this::isOfSameKey)
            .map(it -> requireNonNull(it.parentColumn))
            .sorted()
            .toList();
    Optional<String> parentKey =
        all.stream()
            .filter(
                it ->
                    it.schema.equals(parentSchema)
                        && it.table.equals(parentTable)
                        && !it.isForeign()
                        && it.columnsIn(all).equals(referenced))
            .map(KeyColumn::key)
            .findFirst();
    return MetadataResult.FOREIGN_KEYS
        .row()
        .set("PKTABLE_SCHEM", parentSchema)
        .set("PKTABLE_NAME", parentTable)
        .set("PKCOLUMN_NAME", parentColumn)
        .set("FKTABLE_SCHEM", schema)
        .set("FKTABLE_NAME", table)
        .set("FKCOLUMN_NAME", column)
        .set("KEY_SEQ", position)
        .set("UPDATE_RULE", codeOf(onUpdate))
        .set("DELETE_RULE", codeOf(onDelete))
        .set("FK_NAME", key)
        .set("PK_NAME", parentKey.orElse(null))
        .set("DEFERRABILITY", codeOf(timing));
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

  private boolean isOfSameKey(KeyColumn other) {
    return other.schema.equals(schema) && other.table.equals(table) && other.key.equals(key);
  }

  private List<String> columnsIn(List<KeyColumn> all) {
    return all.stream().filter(this::isOfSameKey).map(KeyColumn::column).sorted().toList();
  }

  private static short codeOf(@Nullable String words) {
    return requireNonNull(CODES.get(words)).shortValue();
  }

  private MetadataResult.Row inTable(MetadataResult metadataResult) {
    return metadataResult
        .row()
        .set("TABLE_SCHEM", schema)
        .set("TABLE_NAME", table)
        .set("COLUMN_NAME", column);
  }
}
