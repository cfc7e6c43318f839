package dev.duroc.pig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.cli.Outcome;
import dev.duroc.conformance.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users' functions, where the conformance cases cannot show it: finding them, scale and errors. */
class UserFunctionsTest {
  private static final String WORDS = "words = LOAD 'words' AS (word:chararray, n:int);\n";

  @TempDir Path directory;

  @BeforeEach
  void layOutFiles() throws IOException {
    Files.copy(
        UserJar.examples(), Files.createDirectory(directory.resolve("lib")).resolve("udfs.jar"));
    Files.writeString(directory.resolve("words"), "oink\t0\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          -Dnothing=0                          | REGISTER lib/udfs.jar; | example.Shout
          -Dnothing=0                          | REGISTER 'l*/*.jar';   | example.Shout
          -Dpig.additional.jars=lib/*.jar      | ""                     | example.Shout
          -Dpig.additional.jars.uris=lib/*.jar | ""                     | example.Shout
          -Dudf.import.list=other:example      | REGISTER lib/udfs.jar; | Shout
          """)
  void findsAFunction(String flag, String register, String name) {
    String script = register + WORDS + "out = FOREACH words GENERATE " + name + "(word); DUMP out;";
    assertThat(Outcome.of(directory, flag, "-e", script))
        .isEqualTo(new Outcome(0, "(OINK!)\n", ""));
  }

  @Test
  void findsAFunctionOnPigsClassPath() {
    String script = WORDS + "out = FOREACH words GENERATE example.Shout(word); DUMP out;";
    assertThat(
            Outcome.withEnvironment(
                Map.of("PIG_CLASSPATH", "absent:lib/*"), directory, "-e", script))
        .isEqualTo(new Outcome(0, "(OINK!)\n", ""));
  }

  /** EvalFunc's constructor has Pig load the classes of an Algebraic, which is the hard case. */
  @Test
  void eachSessionHasClassesOfItsOwn() throws IOException {
    Path sources = Files.createDirectory(directory.resolve("sources"));
    String original = Files.readString(UserJar.EXAMPLES.resolve("probe/SumInSteps.java"));
    Files.writeString(
        sources.resolve("SumInSteps.java"), original.replace("sum(input) *", "1 + sum(input) *"));
    Files.copy(UserJar.of(sources), directory.resolve("other.jar"));
    String script =
        WORDS
            + "DEFINE sum probe.SumInSteps('1'); out = FOREACH (GROUP words ALL) GENERATE sum(words.n); DUMP out;";
    assertThat(run("REGISTER lib/udfs.jar;" + script).out()).isEqualTo("(0)\n");
    assertThat(run("REGISTER other.jar;" + script).out()).isEqualTo("(1)\n");
    assertThat(run(script).errors()).contains("no function named `probe.SumInSteps`");
  }

  @Test
  void anImportedPackageComesBeforeTheBuiltins() {
    String script = WORDS + "out = FOREACH words GENERATE MAX(n, 7); DUMP out;";
    assertThat(
            Outcome.of(
                    directory,
                    "-Dudf.import.list=org.apache.pig.piggybank.evaluation.math",
                    "-e",
                    script)
                .out())
        .isEqualTo("(7)\n");
  }

  @Test
  void worksOnManySplitsAndAHugeGroup() throws IOException {
    Files.write(
        directory.resolve("many"), IntStream.range(0, 450_000).mapToObj(n -> "" + n).toList());
    Outcome outcome =
        run(
            """
            REGISTER lib/udfs.jar;
            SET pig.accumulative.batchsize 200000;
            DEFINE twice probe.SumInSteps('2');
            many = LOAD 'many' AS (n:int);
            whole = GROUP many ALL;
            steps = FOREACH whole GENERATE twice(many);
            DUMP steps;
            pairs = FOREACH (GROUP many BY n % 100000) GENERATE twice(many) AS sum;
            total = FOREACH (GROUP pairs ALL) GENERATE SUM(pairs);
            DUMP total;
            batches = FOREACH whole GENERATE probe.Batches(many);
            DUMP batches;
            numbered = FOREACH whole GENERATE FLATTEN(probe.Enumerate(many)) AS (n:int, place:int);
            placed = FILTER numbered BY place == n + 1;
            same = FILTER many BY probe.Scratchy(n) == (chararray)n;
            counts = FOREACH (COGROUP placed ALL, same ALL) GENERATE COUNT(placed), COUNT(same);
            DUMP counts;
            """);
    assertThat(outcome)
        .isEqualTo(
            new Outcome(
                0,
                "(202499550000)\n(202499550000)\n([200000, 200000, 50000])\n(450000,450000)\n",
                ""));
  }

  @Test
  void callsFinishOnceAndRemovesCachedFiles() {
    Path finished = directory.resolve("finished");
    Outcome outcome =
        run(
            "REGISTER lib/udfs.jar; SET probe.finished '"
                + finished
                + "';"
                + WORDS
                + "DEFINE cached probe.FirstLine('cache', 'words'); DEFINE shipped probe.FirstLine('ship', 'words');"
                + "out = FOREACH words GENERATE probe.Scratchy(n), cached(), shipped(); DUMP out;");
    assertThat(outcome).isEqualTo(new Outcome(0, "(0,oink\t0,oink\t0)\n", ""));
    assertThat(finished).exists();
    assertThat(Stream.of("cached-lines", "words"))
        .noneMatch(name -> Files.isSymbolicLink(Path.of(name)));
  }

  @Test
  void invokesMethods() {
    assertThat(
            run(WORDS
                    + "out = FOREACH words GENERATE INVOKE(word)concat(word), INVOKE&Integer.toHexString(n + 255); DUMP out;")
                .out())
        .isEqualTo("(oinkoink,ff)\n");
  }

  @Test
  void runsDataFu() throws IOException {
    Files.writeString(directory.resolve("visits"), "a\t1\na\t3\na\t8\nb\t5\n");
    Outcome outcome =
        run(
            "REGISTER '"
                + UserJar.LIBRARIES.resolve("datafu-*.jar")
                + "';"
                + """
                DEFINE median datafu.pig.stats.StreamingMedian();
                DEFINE number datafu.pig.bags.Enumerate('1');
                DEFINE either datafu.pig.util.Coalesce();
                DEFINE md5 datafu.pig.hash.MD5();
                visits = LOAD 'visits' AS (who:chararray, n:int);
                out = FOREACH (GROUP visits BY who) {
                  sorted = ORDER visits BY n;
                  GENERATE SUBSTRING(md5(group), 0, 6), median(visits.n), number(sorted.n), either((chararray)null, group);
                };
                DUMP out;
                spread = FOREACH (GROUP visits BY who) GENERATE ROUND_TO(datafu.pig.stats.VAR(visits.n), 2);
                DUMP spread;
                """);
    assertThat(outcome)
        .isEqualTo(
            new Outcome(
                0,
                "(0cc175,(3.0),{(1,1),(3,2),(8,3)},a)\n(92eb5f,(5.0),{(5,1)},b)\n(8.67)\n(0.0)\n",
                ""));
  }

  @Test
  void importsMacrosFromARegisteredJar() {
    String register = "REGISTER '" + UserJar.LIBRARIES.resolve("datafu-*.jar") + "';";
    String script =
        "IMPORT 'datafu/count_macros.pig';"
            + WORDS
            + "n = count_distinct_keys(words, word); DUMP n;";
    assertThat(run(register + script)).isEqualTo(new Outcome(0, "(1)\n", ""));
    assertThat(run(script).errors()).contains("no file or folder named `datafu/count_macros.pig`");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PigStorage()                                | many:3 `grunt\t7\tlast`
          org.apache.pig.piggybank.storage.MyRegExLoader('(.*)\\\\t(7).*') | many `(grunt,7)`
          """)
  void aFailureNamesTheRowBeingRead(String loader, String row) throws IOException {
    Files.writeString(directory.resolve("many"), "oink\t1\nsnort\t2\ngrunt\t7\tlast\n");
    assertThat(
            run("REGISTER lib/udfs.jar; words = LOAD 'many' USING "
                    + loader
                    + " AS (word:chararray, n:int); late = FILTER words BY n > 2;"
                    + "out = FOREACH late GENERATE example.IsEven(word); DUMP out;")
                .errors())
        .contains("failed on `(grunt)`", "= the input row is " + row);
  }

  @Test
  void aFailureNamesTheFunctionTheLineAndTheInput() {
    assertThat(
            run("REGISTER lib/udfs.jar;"
                    + WORDS
                    + "out = FOREACH words GENERATE example.IsEven(word); DUMP out;")
                .errors())
        .isEqualTo(
            """
            error: `example.IsEven` failed on `(oink)` (-e:2:30)
            2 | out = FOREACH words GENERATE example.IsEven(word); DUMP out;
              |                              ^^^^^^^^^^^^^^^^^^^^ ClassCastException: class \
            java.lang.String cannot be cast to class java.lang.Integer (IsEven.java:11)
              = the input row is words:1 `oink\t0`
              = check the types that it expects; a field with no type comes as a DataByteArray
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          number(word)          | `probe.Claim` returned the chararray `oink` in place of a double
          number(n)             | `probe.Claim` returned the int `0` in place of a double
          pair(TOTUPLE(n, n, n)) | `probe.Claim` returned a tuple of 3 fields in place of (a: int,b: int)
          FLATTEN(pair(TOTUPLE(n, word))) | `probe.Claim` returned the chararray `oink` in place of an int
          example.Twice(1.5)    | `example.Twice` cannot take (double)
          example.Wrap(word)    | `example.Wrap` cannot be constructed with 0 arguments
          JsonLoader(word)      | `JsonLoader` is not a function
          example.Absent(word)  | no function named `example.Absent`
          py.inverse(n)         | ZeroDivisionError: float division (more.py:
          py.thirds(n)          | did you mean `py.third`?
          INVOKE(word)squeal(n) | String has no method `squeal(int)`
          """)
  void explains(String call, String message) throws IOException {
    Files.copy(
        Path.of("src/test/conformance/pig/data/scripts/more.py"), directory.resolve("more.py"));
    Outcome outcome =
        run(
            "REGISTER lib/udfs.jar; REGISTER 'more.py' USING jython AS py;"
                + "DEFINE number probe.Claim('x:double'); DEFINE pair probe.Claim('x:(a:int, b:int)');"
                + WORDS
                + "out = FOREACH words GENERATE "
                + call
                + "; DUMP out;");
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.errors()).contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          REGISTER lib/udf.jar                     | did you mean `lib/udfs.jar`?
          REGISTER words USING jython AS py        | SyntaxError
          REGISTER 'f.rb' USING jruby AS rb        | a function in `jruby` is not yet supported
          REGISTER 'ivy://org.example:library:1.0' | by its Ivy coordinates is not yet supported
          """)
  void refuses(String statement, String message) {
    assertThat(run(statement).errors()).contains(message);
  }

  private Outcome run(String script) {
    return Outcome.of(directory, "-e", script);
  }
}
