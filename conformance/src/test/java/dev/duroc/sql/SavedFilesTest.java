package dev.duroc.sql;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import dev.duroc.cli.Outcome;
import dev.duroc.records.TextDecoder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose files a golden file could not hold: other bytes, or too many. */
class SavedFilesTest {
  private static final List<List<String>> ROWS =
      List.of(
          List.of("id", "name", "unit_cost", "born", "paid"),
          List.of("1", "José", "1234.50", "2024-01-31", "true"),
          List.of("2", "Bo, Jr", "-20.25", "2023-03-04", "false"),
          List.of("3", "Cy", "", "", ""));
  private static final String CLEAN = csv(",", UnaryOperator.identity());
  private static final String JSON =
      """
      {"id":1,"name":"José","unit_cost":1234.50,"born":"2024-01-31","paid":true}
      {"id":2,"name":"Bo, Jr","unit_cost":-20.25,"born":"2023-03-04","paid":false}
      {"id":3,"name":"Cy","unit_cost":null}
      """;
  private static final String QUERY =
      "SELECT id + 0 AS id, name, unit_cost * 1 AS unit_cost, born + 0 AS born, NOT NOT paid AS paid FROM t";
  private static final String SCHEMA =
      "CREATE TABLE t (unit_cost DECIMAL(6, 2), id INT, name TEXT, born DATE, paid BOOLEAN)";

  /** More rows than are looked at before a query is planned. */
  private static final int MANY = 150_000;

  @TempDir Path data;

  static Stream<Named<byte[]>> delimited() {
    return Stream.concat(
        anyText(CLEAN),
        Stream.of(
            text("tabs", csv("\t", cell -> cell)),
            text("quotes everywhere", csv(",", cell -> '"' + cell + '"')),
            text("spaces after commas", csv(", ", cell -> cell)),
            text("spaces round names", CLEAN.replace("id,name,", " ID , Name,")),
            text("a comma after each line", CLEAN.replace("\n", ",\n")),
            text("a comma after each row", CLEAN.replace("\n", ",\n").replaceFirst(",\n", "\n")),
            text("blank rows", CLEAN.replace("\n", "\n,,,,\n")),
            text("sep=", "sep=;\n" + csv(";", cell -> cell)),
            text("a title", "Pigs, by age\n\n" + CLEAN),
            text("comments", "# by Ann\n# a, b, c, d, e\n" + CLEAN),
            text("a padded title", "Pigs,,,,\n,,,,\n" + CLEAN),
            text("details of the export", "Made by,Ann\nOn,2024-05-01\n\n" + CLEAN),
            text("names of groups", "Pig,,Money,,\n" + CLEAN),
            text("units", CLEAN.replaceFirst("\n", "\n,,EUR,,\n")),
            text("a total", CLEAN + "Total,,1214.25,,\n"),
            text("a code fence", "```csv\n" + CLEAN + "```\n"),
            text("decimal commas", csv(";", cell -> cell.replace('.', ','))),
            text(
                "thousands points",
                csv(";", cell -> cell.replace('.', ',').replace("1234", "1.234"))),
            text(
                "thousands spaces",
                csv(";", cell -> cell.replace('.', ',').replace("1234", "1\u00A0234"))),
            text(
                "money",
                csv(",", cell -> cell.replace("1234", "$1,234").replace("-20.25", "($20.25)"))),
            text("per cent", CLEAN.replaceAll("(\\.\\d\\d)", "$1%")),
            text("minus signs", CLEAN.replace("-20.25", "−20.25")),
            text("days first", CLEAN.replaceAll("(\\d{4})-(\\d\\d)-(\\d\\d)", "$3/$2/$1")),
            text("months first", CLEAN.replaceAll("(\\d{4})-0(\\d)-0?(\\d+)", "$2/$3/$1")),
            text("dates with points", CLEAN.replaceAll("(\\d{4})-(\\d\\d)-(\\d\\d)", "$3.$2.$1")),
            text(
                "names of months",
                csv(
                    ",",
                    cell ->
                        cell.replace("2024-01-31", "31-Jan-2024")
                            .replace("2023-03-04", "March 4, 2023"))),
            text("capital truth", CLEAN.replace("true", "TRUE").replace("false", "False")),
            text("stand-ins", CLEAN.replace("Cy,,,", "Cy,NA,n/a,NULL"))));
  }

  static Stream<Named<byte[]>> json() {
    return Stream.concat(
        anyText(JSON),
        Stream.of(
            text("one array", "[\n" + JSON.replace("}\n", "},\n") + "]"),
            text("a line for each key", JSON.replace(",\"", ",\n  \"")),
            text("a comment", "// pigs\n" + JSON),
            text("escapes", JSON.replace("é", "\\u00e9"))));
  }

  private static Stream<Named<byte[]>> anyText(String clean) {
    return Stream.of(
        text("as it is", clean),
        text("a byte order mark and CRLF", "\uFEFF" + clean.replace("\n", "\r\n")),
        text("bare carriage returns", clean.replace('\n', '\r')),
        text("blank lines", "\n" + clean.replace("\n", "\n\n  \n")),
        text("no last line break", clean.strip()),
        Named.of("UTF-16BE", clean.getBytes(UTF_16)),
        Named.of("UTF-16LE", ("\uFEFF" + clean).getBytes(UTF_16LE)),
        Named.of("Windows-1252", clean.getBytes(TextDecoder.WINDOWS_1252)));
  }

  @ParameterizedTest
  @MethodSource("delimited")
  void delimitedTextGivesTheCleanRows(byte[] saved) throws IOException {
    givesTheCleanRows("t.csv", saved);
    givesTheCleanRows("t.tsv", saved);
  }

  @ParameterizedTest
  @MethodSource("json")
  void jsonGivesTheCleanRows(byte[] saved) throws IOException {
    givesTheCleanRows("t.jsonl", saved);
  }

  @Test
  void compressedFilesAreReadByAGlob() throws IOException {
    gzip("a.csv.gz", CLEAN.getBytes(UTF_8));
    gzip("b.csv.gz", ("Pigs\n" + CLEAN).getBytes(UTF_16));
    gzip("c.jsonl.gz", JSON.getBytes(UTF_8));
    assertThat(run("SELECT name, COUNT(*) FROM '*.csv.gz' WHERE id = 1 GROUP BY 1").out())
        .isEqualTo("name,count\nJosé,2\n");
    assertThat(run("SELECT * FROM c").out()).isEqualTo(CLEAN);
  }

  @Test
  void aLateValueWidensItsColumn() throws IOException {
    Files.writeString(
        data.resolve("t.csv"), many("code,cost,rare\n", "123456,1,\n", "007,2.5,10\n1,1,9\n"));
    assertThat(run("SELECT MIN(code), SUM(cost) FROM t").out())
        .isEqualTo("min,sum\n007,150003.5\n");
    assertThat(run("SELECT MAX(rare) FROM t").out()).isEqualTo("max\n10\n");
  }

  @Test
  void aLateWordCanBeSoughtAndCopied() throws IOException {
    Files.writeString(data.resolve("t.csv"), many("id,n\n", "1,123456\n", "2,none\n"));
    assertThat(run("SELECT id FROM t WHERE n = 'none'").out()).isEqualTo("id\n2\n");
    assertThat(run("CREATE TABLE u AS SELECT * FROM t; SELECT COUNT(*), MAX(n) FROM u").out())
        .isEqualTo("count,max\n150001,none\n");
  }

  @Test
  void aLateWordIsFoundBeforeALongResultStarts() throws IOException {
    Files.writeString(data.resolve("t.csv"), many("n\n", "123456\n", "none\n"));
    assertThat(run("SELECT * FROM t").out()).endsWith("123456\nnone\n").hasLineCount(MANY + 2);
  }

  @Test
  void aLateWordIsFoundInASubquery() throws IOException {
    Files.writeString(data.resolve("t.csv"), many("n\n", "123456\n", "none\n"));
    assertThat(run("SELECT (SELECT MAX(n) FROM t) AS m").out()).isEqualTo("m\nnone\n");
  }

  @Test
  void whatWritesNothingLeavesNoFile() throws IOException {
    Files.writeString(data.resolve("t.csv"), "n\n1\n");
    Files.writeString(data.resolve("schema.sql"), "CREATE TABLE t (n INT);");
    for (String refused :
        List.of(
            "INSERT INTO t VALUES (2)",
            "DELETE FROM t",
            "CREATE TABLE t (m INT)",
            "CREATE OR REPLACE TABLE t AS SELECT 1 AS n",
            "CREATE TABLE u AS SELECT m FROM t",
            "CREATE VIEW t AS SELECT 1",
            "ALTER TABLE u ADD m INT")) {
      assertThat(run(refused).errors()).as(refused).startsWith("error");
    }
    assertThat(run("CREATE TABLE IF NOT EXISTS t (n INT); TABLE t").out()).isEqualTo("n\n1\n");
    assertThat(data.toFile().list()).containsExactlyInAnyOrder("t.csv", "schema.sql");
  }

  @Test
  void aLateByteTellsTheEncoding() throws IOException {
    Files.writeString(
        data.resolve("t.csv"), many("id,name\n", "1,Annabel\n", "2,Zoé"), TextDecoder.WINDOWS_1252);
    assertThat(run("SELECT MAX(name) FROM t").out()).isEqualTo("max\nZoé\n");
  }

  @Test
  void aLateTotalIsNotAddedIn() throws IOException {
    Files.writeString(data.resolve("t.csv"), many("name,n\n", "Annabel,2\n", "Total,300000\n"));
    Outcome outcome = run("SELECT SUM(n) FROM t");
    assertThat(outcome.out()).isEqualTo("sum\n300000\n");
    assertThat(outcome.errors()).startsWith("warning: t.csv:150002 is skipped as a total");
  }

  @ParameterizedTest
  @ValueSource(strings = {",300123", "Every one of them,300123", "Total for 2024,300123"})
  void aLateTotalIsFoundWhateverItsLabel(String total) throws IOException {
    gzip("t.csv.gz", many("name,n\n", "Annabel,2\n", "Bo,123\n" + total).getBytes(UTF_8));
    Outcome outcome = run("SELECT SUM(n) FROM t");
    assertThat(outcome.out()).isEqualTo("sum\n300123\n");
    assertThat(outcome.errors()).startsWith("warning: t.csv.gz:150003 is skipped as a total");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Subtotal,,9       | which are read as data
      ,TOTAL,9          | which are read as data
      Итого,x,9         | which are read as data
      Total for May,,9  | which are read as data
      '# one, two, 9'   | though they may be comments
      """)
  void aLateRowThatMayNotBeDataIsReported(String row, String warning) throws IOException {
    Files.writeString(
        data.resolve("t.csv"),
        many("name,kind,n\n", "Annabel,a,2\n", row + "\n" + "Bo,b,2\n".repeat(9)));
    assertThat(run("SELECT COUNT(*) FROM t").errors()).contains(warning);
  }

  @Test
  void aLateNameThatStartsLikeATotalIsData() throws IOException {
    Files.writeString(
        data.resolve("t.csv"),
        many("name,n\n", "Annabel,2\n", "Summer,2\nTotal Wine,2\n#7,2\nBo,2\n"));
    assertThat(run("SELECT COUNT(*) FROM t").errors()).isEmpty();
  }

  @Test
  void aTotalIsFoundInAFilePastTheSample() throws IOException {
    Files.createDirectory(data.resolve("t"));
    Files.writeString(data.resolve("t/a.csv"), many("name,n\n", "Annabel,2\n", ""));
    Files.writeString(data.resolve("t/b.csv"), "May\n\nname,n\nBo,1\nCy,4\n,5\n");
    assertThat(run("SELECT SUM(n) FROM t").out()).isEqualTo("sum\n300005\n");
  }

  @Test
  void lateStrayQuotesJoinNoRows() throws IOException {
    Files.writeString(
        data.resolve("t.tsv"), many("name\tn\n", "Annabel\t2\n", "\"Bo\t1\nCy\"\t1\n"));
    assertThat(run("SELECT SUM(n) FROM t").out()).isEqualTo("sum\n300002\n");
  }

  @Test
  void lateValuesDoNotChangeToFit() throws IOException {
    Files.writeString(
        data.resolve("t.csv"), many("phone,v\n", "1,1.5e-7\n", "+31612345678,9007199254740993\n"));
    assertThat(run("SELECT MIN(phone) FROM t").out()).isEqualTo("min\n+31612345678\n");
    assertThat(run("SELECT MAX(v) FROM t").out()).isEqualTo("max\n9007199254740993\n");
    Files.writeString(data.resolve("u.jsonl"), many("", "{\"v\": 1.1}\n", "{\"v\": \"1.10\"}\n"));
    assertThat(run("SELECT COUNT(DISTINCT v) FROM u").out()).isEqualTo("count\n2\n");
  }

  @Test
  void aLoneCarriageReturnIsNamed() throws IOException {
    Files.writeString(data.resolve("t.tsv"), "id\tbio\tn\n1\tone\rtwo\t3\n2\tx\t4\n");
    assertThat(run("SELECT * FROM t").errors())
        .contains("t.tsv:2 has 2 fields where 3 are expected")
        .contains("a carriage return (CR) with no line feed after it breaks the row");
  }

  @Test
  void anUnknownEncodingGetsItsLineAndAnOption() throws IOException {
    Files.writeString(
        data.resolve("t.csv"), "id;word\n1;šťastný\n", Charset.forName("windows-1250"));
    String advice = "SET tables.t.serialization.encoding 'windows-1250';";
    assertThat(run("SELECT * FROM t").errors())
        .contains("error: t.csv:2 is not windows-1252 text")
        .contains("`" + advice + "`");
    assertThat(run(advice + "SELECT word FROM t")).isEqualTo(new Outcome(0, "word\nšťastný\n", ""));
  }

  @Test
  void oneBadByteDoesNotGarbleAFileOfUtf8() throws IOException {
    Files.write(
        data.resolve("t.csv"),
        Bytes.concat("name\nZoé\n".getBytes(UTF_8), new byte[] {(byte) 0xE9}));
    assertThat(run("SELECT * FROM t").errors())
        .startsWith("error: column `name` at t.csv:3 is not UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"last year", "v1.2", "2024", "it's", "a-b", "données", "select"})
  void adviceCanBePastedWhateverTheTableIsCalled(String name) throws IOException {
    Files.writeString(data.resolve(name + ".csv"), "a,b\n1\n");
    for (String table :
        List.of('"' + name + '"', "'" + name.replace("'", "''") + ".csv'", "'*.csv'")) {
      String query = "SELECT * FROM " + table;
      String advice = StringUtils.substringBetween(run(query).errors(), "as NULL: `", "`");
      assertThat(run(advice + query)).as(advice).isEqualTo(new Outcome(0, "a,b\n1,\n", ""));
    }
  }

  @Test
  void aLateKeyBecomesAColumn() throws IOException {
    Files.writeString(
        data.resolve("t.jsonl"),
        many(
            "",
            "{\"id\": 1, \"pen\": {\"n\": 1}}\n",
            "{\"id\": 2, \"pen\": {\"n\": 1.5}, \"ill\": true}\n"));
    assertThat(run("SELECT * FROM t WHERE id = 2").out())
        .isEqualTo("id,pen,ill\n2,\"{\"\"n\"\": 1.5}\",true\n");
    assertThat(run("SELECT SUM(id) FROM t").out()).isEqualTo("sum\n150002\n");
  }

  @Test
  void anEncodingCanBeNamed() throws IOException {
    Files.writeString(data.resolve("t.csv"), "name\nБорька\n", Charset.forName("windows-1251"));
    assertThat(run("SELECT * FROM t").errors())
        .startsWith("warning: `t.csv` is not UTF-8, so it is read as Windows-1252");
    assertThat(run("SET tables.serialization.encoding 'windows-1251'; SELECT * FROM t").out())
        .isEqualTo("name\nБорька\n");
  }

  @Test
  void tooManyColumnsAreRefused() throws IOException {
    Files.writeString(data.resolve("t.csv"), "1,".repeat(2000) + "1\n");
    assertThat(run("SELECT * FROM t").errors()).startsWith("error: `t.csv` has over 2000 columns");
  }

  private void givesTheCleanRows(String file, byte[] saved) throws IOException {
    Files.write(data.resolve(file), saved);
    Outcome inferred = run(QUERY);
    assertThat(inferred.out()).as(inferred.errors()).isEqualTo(CLEAN);
    Files.writeString(data.resolve("schema.sql"), SCHEMA);
    Outcome declared = run(QUERY);
    assertThat(declared.out()).as(declared.errors()).isEqualTo(CLEAN);
    Files.delete(data.resolve("schema.sql"));
    Files.delete(data.resolve(file));
  }

  private static String csv(String delimiter, UnaryOperator<String> spelling) {
    UnaryOperator<String> quoting =
        cell ->
            cell.contains(delimiter.substring(0, 1)) && !cell.startsWith("\"")
                ? '"' + cell + '"'
                : cell;
    return ROWS.stream()
        .map(row -> row.stream().map(spelling).map(quoting).collect(joining(delimiter, "", "\n")))
        .collect(joining());
  }

  private static Named<byte[]> text(String name, String text) {
    return Named.of(name, text.getBytes(UTF_8));
  }

  private static String many(String header, String row, String last) {
    return header + row.repeat(MANY) + last;
  }

  private void gzip(String file, byte[] content) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(data.resolve(file)))) {
      out.write(content);
    }
  }

  private Outcome run(String query) {
    return Outcome.of(data, "run", "--format", "csv", "-e", query);
  }
}
