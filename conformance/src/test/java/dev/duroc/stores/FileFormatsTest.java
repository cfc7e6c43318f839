package dev.duroc.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.conformance.UserJar;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Avro, Parquet and SequenceFiles, through the classes that Pig scripts name for them. */
class FileFormatsTest {
  private static final String PIGGYBANK = "org.apache.pig.piggybank.storage.";
  private static final String PIGS =
      "pigs = LOAD 'pigs' AS (name:chararray, age:int, kilos:double, tags:{t:(n:int, s:chararray)});";
  private static final String ROWS =
      "(Acorn,3,1.5,{(1,a),(2,b)})\n(Daisy,,2.5,{})\n(Éclair,7,,{(3,c)})\n";

  @TempDir Path directory;

  @BeforeEach
  void layOutFiles() throws IOException {
    Files.writeString(
        directory.resolve("pigs"),
        "Acorn\t3\t1.5\t{(1,a),(2,b)}\nDaisy\t\t2.5\t{}\nÉclair\t7\t\t{(3,c)}\n");
  }

  @ParameterizedTest
  @CsvSource({
    "avro, AvroStorage, AvroStorage",
    "avro, " + PIGGYBANK + "avro.AvroStorage, " + PIGGYBANK + "avro.AvroStorage",
    "parquet, ParquetStorer, ParquetLoader",
    "parquet, org.apache.parquet.pig.ParquetStorer, org.apache.parquet.pig.ParquetLoader"
  })
  void storesAndLoadsOnceTheJarsAreThere(String library, String storer, String loader) {
    String store =
        PIGS
            + "sorted = ORDER pigs BY name PARALLEL 4; STORE sorted INTO 'out' USING "
            + storer
            + "();";
    String load = "back = LOAD 'out' USING " + loader + "();";

    assertThat(with(library, load + "DUMP back;").errors())
        .contains("no file or folder named `out`");

    assertThat(with(library, store)).isEqualTo(new Outcome(0, "", ""));

    assertThat(with(library, load + "DUMP back;")).isEqualTo(new Outcome(0, ROWS, ""));
    String twoScans =
        """
        ages = FOREACH back GENERATE age, name; DUMP ages;
        heavy = FILTER back BY kilos > 2; tags = FOREACH heavy GENERATE tags; DUMP tags;
        counted = FOREACH (GROUP back ALL) GENERATE COUNT_STAR(back); DUMP counted;
        """;
    assertThat(with(library, load + twoScans))
        .isEqualTo(new Outcome(0, "(3,Acorn)\n(,Daisy)\n(7,Éclair)\n({})\n(3)\n", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "avro, " + PIGGYBANK + "avro.AvroStorage()",
    "avro, AvroStorage('pig')",
    "parquet, org.apache.parquet.pig.ParquetLoader('a:int')"
  })
  void pigsOwnClassesNameTheJarsThatTheyNeed(String library, String function) {
    String script =
        library.equals("avro") ? PIGS + "STORE pigs INTO 'out' USING " : "a = LOAD 'pigs' USING ";
    assertThat(Outcome.of(directory, "-e", script + function + ";").errors())
        .contains("REGISTER the jars of `org.apache." + library + ":", "put them on PIG_CLASSPATH");
  }

  @ParameterizedTest
  @CsvSource({"avro, AvroStorage, AvroStorage", "parquet, ParquetStorer, ParquetLoader"})
  void theBuiltInFunctionsAndPigsReadEachOthersFiles(String library, String storer, String loader) {
    String store = PIGS + "STORE pigs INTO '%s' USING " + storer + "();";
    String dump = "back = LOAD '%s' USING " + loader + "(); DUMP back;";
    Outcome.of(directory, "-e", store.formatted("ours"));
    with(library, store.formatted("theirs"));
    assertThat(with(library, dump.formatted("ours"))).isEqualTo(new Outcome(0, ROWS, ""));
    assertThat(Outcome.of(directory, "-e", dump.formatted("theirs")))
        .isEqualTo(new Outcome(0, ROWS, ""));
  }

  /** Piggybank's storer complains on standard output if it is told its schema twice. */
  @Test
  void aStorerIsToldItsSchemaOnce() {
    PrintStream usual = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      String store = "STORE pigs INTO 'out' USING " + PIGGYBANK + "avro.AvroStorage();";
      assertThat(with("avro", PIGS + store)).isEqualTo(new Outcome(0, "", ""));
    } finally {
      System.setOut(usual);
    }
    assertThat(printed.toString(UTF_8)).isEmpty();
  }

  @Test
  void parquetReadsOnlyTheColumnsThatAreUsed() throws IOException {
    Map<String, String> environment = Map.of("PIG_CLASSPATH", UserJar.LIBRARIES + "/parquet-*");
    Outcome.withEnvironment(
        environment, directory, "-e", PIGS + "STORE pigs INTO 'out' USING ParquetStorer();");
    Path part = directory.resolve("out/part-m-00000.parquet");
    byte[] bytes = Files.readAllBytes(part);
    // The first column's pages follow the four bytes that open the file.
    Arrays.fill(bytes, 4, 20, (byte) -1);
    Files.write(part, bytes);

    String load = "a = LOAD 'out' USING ParquetLoader() AS (first, years, weight, marks);";
    assertThat(with("parquet", load + "b = FOREACH a GENERATE years; DUMP b;"))
        .isEqualTo(new Outcome(0, "(3)\n()\n(7)\n", ""));
    assertThat(with("parquet", load + "DUMP a;").errors()).contains("`ParquetLoader` failed");
  }

  @Test
  void aUsersLoaderIsToldTheFiltersThatItTakes() throws IOException {
    Files.writeString(directory.resolve("days"), "mon\ntues\nfriday\n");
    String script =
        """
        REGISTER '%s';
        a = LOAD 'days' USING probe.FilterReporter();
        b = FILTER a BY (day == 'mon' OR day > 't') AND 3 < n AND n != 9 AND (day == 'tues' OR n == 1);
        DUMP b;
        """;

    assertThat(
            Outcome.of(
                directory, "-e", script.formatted(UserJar.of(Path.of("src/test/stores/pushdown")))))
        .isEqualTo(new Outcome(0, "(tues,4,((day == 'mon') or (day > 't')) (n > 3))\n", ""));
  }

  @Test
  void loadsHadoopsSequenceFilesAndPassesOverAnEmptyOne() throws IOException {
    Files.createFile(Files.createDirectory(directory.resolve("ages")).resolve("empty"));
    try (SequenceFile.Writer file =
        SequenceFile.createWriter(
            new Configuration(),
            SequenceFile.Writer.file(
                new org.apache.hadoop.fs.Path(directory.resolve("ages/full").toUri())),
            SequenceFile.Writer.compression(SequenceFile.CompressionType.BLOCK),
            SequenceFile.Writer.keyClass(Text.class),
            SequenceFile.Writer.valueClass(IntWritable.class))) {
      file.append(new Text("Acorn"), new IntWritable(3));
      file.append(new Text("Éclair"), new IntWritable(7));
    }
    String script =
        "a = LOAD 'ages' USING %sSequenceFileLoader() AS (name:chararray, age:int); b = FOREACH a GENERATE name, age + 1; DUMP b;";
    assertThat(Outcome.of(directory, "-e", script.formatted(PIGGYBANK)))
        .isEqualTo(new Outcome(0, "(Acorn,4)\n(Éclair,8)\n", ""));
  }

  /** Piggybank has no storer for them. This is the one that Pig has for its own files. */
  @Test
  void storesAndLoadsSequenceFilesOfTuples() throws IOException {
    String using = " USING org.apache.pig.impl.io.SequenceFileInterStorage();";
    String script =
        PIGS + "STORE pigs INTO 'out'" + using + "back = LOAD 'out'" + using + "DUMP back;";
    assertThat(Outcome.of(directory, "-e", script)).isEqualTo(new Outcome(0, ROWS, ""));
    assertThat(Files.readAllBytes(directory.resolve("out/part-m-00000"))).startsWith('S', 'E', 'Q');
  }

  private Outcome with(String library, String script) {
    return Outcome.of(
        directory, "-e", "REGISTER '" + UserJar.LIBRARIES + "/" + library + "-*.jar';" + script);
  }
}
