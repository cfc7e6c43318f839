package dev.duroc.jdbc.meta;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** The columns of one of {@link DatabaseMetaData}'s results, as JDBC names them. */
enum MetadataResult {
  SCHEMAS("TABLE_SCHEM TABLE_CATALOG"),
  TABLE_TYPES("TABLE_TYPE"),
  TABLES(
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
      SELF_REFERENCING_COL_NAME REF_GENERATION"""),
  COLUMNS(
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER
      BUFFER_LENGTH:INTEGER DECIMAL_DIGITS:INTEGER NUM_PREC_RADIX:INTEGER NULLABLE:INTEGER REMARKS
      COLUMN_DEF SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER CHAR_OCTET_LENGTH:INTEGER
      ORDINAL_POSITION:INTEGER IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE
      SOURCE_DATA_TYPE:SMALLINT IS_AUTOINCREMENT IS_GENERATEDCOLUMN"""),
  TYPES(
      """
      TYPE_NAME DATA_TYPE:INTEGER PRECISION:INTEGER LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS
      NULLABLE:SMALLINT CASE_SENSITIVE:BOOLEAN SEARCHABLE:SMALLINT UNSIGNED_ATTRIBUTE:BOOLEAN
      FIXED_PREC_SCALE:BOOLEAN AUTO_INCREMENT:BOOLEAN LOCAL_TYPE_NAME MINIMUM_SCALE:SMALLINT
      MAXIMUM_SCALE:SMALLINT SQL_DATA_TYPE:INTEGER SQL_DATETIME_SUB:INTEGER NUM_PREC_RADIX:INTEGER"""),
  FUNCTIONS(
      "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:SMALLINT SPECIFIC_NAME"),
  PRIMARY_KEYS("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:SMALLINT PK_NAME"),
  FOREIGN_KEYS(
      """
      PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME
      FKCOLUMN_NAME KEY_SEQ:SMALLINT UPDATE_RULE:SMALLINT DELETE_RULE:SMALLINT FK_NAME PK_NAME
      DEFERRABILITY:SMALLINT"""),
  INDEXES(
      """
      TABLE_CAT TABLE_SCHEM TABLE_NAME NON_UNIQUE:BOOLEAN INDEX_QUALIFIER INDEX_NAME TYPE:SMALLINT
      ORDINAL_POSITION:SMALLINT COLUMN_NAME ASC_OR_DESC CARDINALITY:BIGINT PAGES:BIGINT
      FILTER_CONDITION"""),
  ROW_IDENTIFIER(
      """
      SCOPE:SMALLINT COLUMN_NAME DATA_TYPE:INTEGER TYPE_NAME COLUMN_SIZE:INTEGER BUFFER_LENGTH:INTEGER
      DECIMAL_DIGITS:SMALLINT PSEUDO_COLUMN:SMALLINT""");

  /** Each column name, followed by its type unless that is VARCHAR. */
  private final String heading;

  /** A row, in which every column that is not set is null. */
  final class Row {
    private final List<String> names = names();
    private final @Nullable Object[] values = new Object[names.size()];

    @CanIgnoreReturnValue
    Row set(String column, @Nullable Object value) {
      values[names.indexOf(column)] = value;
      return this;
    }

    List<@Nullable Object> values() {
      return Arrays.asList(values);
    }
  }

  MetadataResult(String heading) {
    this.heading = heading;
  }

  Row row() {
    return new Row();
  }

  /** Reads a column of a row that came in a frame. */
  @Nullable Object get(Object row, String column) {
    return ((List<?>) row).get(names().indexOf(column));
  }

  Meta.Signature signature() {
    return Signatures.of(names(), parts(1).stream().map(JdbcType::valueOf).toList());
  }

  private List<String> names() {
    return parts(0);
  }

  private List<String> parts(int index) {
    return Splitter.on(CharMatcher.whitespace())
        .splitToStream(heading)
        .map(column -> Splitter.on(':').splitToList(column + ":VARCHAR").get(index))
        .toList();
  }
}
