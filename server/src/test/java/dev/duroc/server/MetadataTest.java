package dev.duroc.server;

import static dev.duroc.server.Shop.rows;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Defaults;
import com.google.common.base.Splitter;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataTest extends OnBothRoutes {
  private static final String[] REFERENCE = {
    "FKTABLE_NAME", "FKCOLUMN_NAME", "PKTABLE_NAME", "PKCOLUMN_NAME", "PK_NAME"
  };

  /** Arguments for the functions of JDBC's escapes that do not take one number. */
  private static final Map<String, String> ARGUMENTS =
      Map.of(
          "PI|RAND|CURDATE|CURTIME|NOW", "",
          "ATAN2|MOD|POWER|ROUND|TRUNCATE|IFNULL", "2, 1",
          "ASCII|LCASE|LENGTH|LTRIM|RTRIM|UCASE", "'a'",
          "CONCAT|LOCATE", "'a', 'b'",
          "LEFT|RIGHT|REPEAT", "'a', 1",
          "REPLACE", "'a', 'a', 'b'",
          "SUBSTRING", "'abc', 1, 2",
          "INSERT", "'abc', 1, 2, 'x'",
          "CONVERT", "1, SQL_VARCHAR",
          "DAY.*|HOUR|MINUTE|MONTH.*|QUARTER|SECOND|WEEK|YEAR", "{ts '2024-01-31 10:00:00'}");

  private DatabaseMetaData meta;

  @BeforeEach
  void getMetaData() throws SQLException {
    meta = connection.getMetaData();
  }

  @Test
  void everyMethodAnswers() throws Exception {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Stream.of(method.getParameterTypes()).map(Defaults::defaultValue).toArray();
      Object answer = method.invoke(meta, arguments);
      assertThat(answer).as(method.getName()).isNotNull();
      if (answer instanceof ResultSet listing) {
        assertThat(listing.getMetaData().getColumnCount()).isPositive();
        while (listing.next()) {
          for (int i = 1; i <= listing.getMetaData().getColumnCount(); i++) {
            Object value = listing.getObject(i);
            assertThat(
                    value == null
                        || value
                            .getClass()
                            .getName()
                            .equals(listing.getMetaData().getColumnClassName(i)))
                .as(method.getName())
                .isTrue();
          }
        }
        listing.close();
      }
    }
  }

  @Test
  void listsTablesAndColumnsWithRealTypes() throws SQLException {
    assertThat(rows(meta.getCatalogs())).isEmpty();
    assertThat(rows(meta.getTables("", "public", "%", null), "TABLE_NAME", "TABLE_TYPE"))
        .containsExactly("numbers|TABLE", "order_lines|TABLE", "people|TABLE", "spending|VIEW");
    assertThat(rows(meta.getTables(null, "other", null, null))).isEmpty();
    assertThat(rows(meta.getTables(null, null, "a\\b", null))).isEmpty();
    assertThat(
            rows(
                meta.getColumns(null, null, "order\\_lines", "%e"),
                "COLUMN_NAME",
                "TYPE_NAME",
                "COLUMN_SIZE",
                "IS_NULLABLE"))
        .containsExactly("sale|INTEGER|10|NO", "line|INTEGER|10|NO", "price|DECIMAL|6|YES");
    assertThat(rows(meta.getTypeInfo(), "TYPE_NAME"))
        .containsAll(rows(meta.getColumns(null, null, null, null), "TYPE_NAME"));
    ResultSetMetaData result =
        connection.prepareStatement("SELECT name AS n FROM people").getMetaData();
    assertThat(List.of(result.getColumnName(1), result.getColumnLabel(1), result.getPrecision(1)))
        .isEqualTo(List.of("n", "n", 12));
  }

  @Test
  void reportsTheKeysOfSchemaSql() throws SQLException {
    assertThat(rows(meta.getPrimaryKeys(null, "public", "order_lines"), "COLUMN_NAME", "KEY_SEQ"))
        .containsExactly("line|2", "sale|1");
    String reference = "order_lines|buyer|people|id|people_pkey";
    assertThat(rows(meta.getImportedKeys(null, null, "order_lines"), REFERENCE))
        .containsExactly(reference);
    assertThat(rows(meta.getExportedKeys(null, null, "people"), REFERENCE))
        .containsExactly(reference);
    assertThat(
            rows(
                meta.getCrossReference(null, null, "people", null, null, "order_lines"), REFERENCE))
        .containsExactly(reference);
    assertThat(rows(meta.getImportedKeys(null, null, "people"))).isEmpty();
    assertThat(
            rows(
                meta.getIndexInfo(null, null, "people", false, true),
                "INDEX_NAME",
                "COLUMN_NAME",
                "NON_UNIQUE"))
        .containsExactly("people_name_key|name|false", "people_pkey|id|false");
    assertThat(
            rows(
                meta.getBestRowIdentifier(null, null, "people", 0, false),
                "COLUMN_NAME",
                "TYPE_NAME"))
        .containsExactly("id|INTEGER");
  }

  @Test
  void everyFunctionThatItListsWorks() throws SQLException {
    String listed =
        String.join(
            ",",
            meta.getNumericFunctions(),
            meta.getStringFunctions(),
            meta.getSystemFunctions(),
            meta.getTimeDateFunctions());
    String calls =
        Splitter.on(',')
            .splitToStream(listed)
            .map(name -> "{fn " + name + "(" + argumentsOf(name) + ")}")
            .collect(joining(", "));
    assertThat(run("SELECT " + calls)).singleElement().asString().doesNotContain("null");
    assertThat(rows(meta.getFunctions(null, null, "split\\_part"), "FUNCTION_NAME"))
        .containsExactly("SPLIT_PART");
  }

  private static String argumentsOf(String function) {
    if (function.startsWith("TIMESTAMP")) {
      return "SQL_TSI_DAY, " + (function.endsWith("ADD") ? "1" : "{fn NOW()}") + ", {fn NOW()}";
    }
    return ARGUMENTS.entrySet().stream()
        .filter(it -> function.matches(it.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("1");
  }
}
