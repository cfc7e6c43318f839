package dev.duroc.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Grunt's commands, beyond what the conformance cases show of them. */
class GruntTest {
  @TempDir Path directory;

  @BeforeEach
  void writeFiles() throws IOException {
    Files.createDirectory(directory.resolve("folder"));
    Files.writeString(directory.resolve("folder/a.txt"), "a\n");
    Files.writeString(directory.resolve("folder/b.txt"), "b\n");
  }

  /** A {@code ~} in the table stands for a line break. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          cd folder; x = LOAD 'a.txt'; cd ..; DUMP x                      | (a)
          cp folder/a.txt folder/b.txt; cat folder                        | a~a
          mkdir x/y; cp folder x/y; mv x/y/folder z; cat z                | a~b
          fs -mkdir -p x; fs -cp folder/* x; fs -rm x/a*; fs -cat x/*     | b
          fs -put -f folder/b.txt folder/a.txt; cat folder                | b~b
          fs -rm -r -f absent folder; fs -touchz empty; sh ls             | empty
          fs -getmerge folder all; fs -getmerge folder/b* all; cat all    | b
          sh sh -c "echo one  two"                                        | one two
          sh echo 'quoted > file'; cat file                               | quoted
          SET a.b 'c d'; SET e f; SET a.b; SET e; SET g                   | a.b=c d~e=f~g is not defined
          x = LOAD 'folder'; y = LIMIT x 1; aliases                       | aliases: [x, y]
          """)
  void prints(String script, String output) {
    assertThat(Outcome.of(directory, "-e", script))
        .isEqualTo(new Outcome(0, output.replace('~', '\n') + "\n", ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rm foldr                             | 5 | did you mean `folder`?
          fs -rm folder                        | 5 | write `fs -rm -r`
          fs -rmdir folder                     | 5 | is not empty
          cd folder; rmf .                     | 5 | was not deleted
          mv folder/a.txt folder/b.txt         | 5 | already exists
          fs -cp folder/a.txt folder/b.txt     | 5 | already exists
          fs -cp folder/* one                  | 5 | `one` is not a folder
          cp folder/a.txt folder               | 5 | onto or into itself
          cp folder folder/inner               | 5 | onto or into itself
          cp folder                            | 5 | write `cp PATH TARGET`
          fs -test -d folder/a.txt             | 5 | is not a folder
          fs -expunge                          | 5 | not yet supported
          sh ls absent                         | 5 | the command failed
          x = LOAD '$absent'                   | 5 | `absent` has no value
          SET pig.datetime.default.tz Lisbon/  | 6 | no time zone named
          run absent.pig                       | 6 | no file or folder named `absent.pig`
          ILLUSTRATE x                         | 6 | no relation named `x`
          """)
  void failsAndLosesNothing(String script, int status, String message) {
    Outcome outcome = Outcome.of(directory, "-e", script);
    assertThat(outcome.errors()).contains(message);
    assertThat(outcome.status()).isEqualTo(status);
    assertThat(Outcome.of(directory, "-e", "cat folder").out()).isEqualTo("a\nb\n");
  }

  @Test
  void aScriptThatRunsItselfIsStopped() throws IOException {
    Files.writeString(directory.resolve("loop.pig"), "run loop.pig");
    assertThat(Outcome.of(directory, "loop.pig").errors()).contains("does not run itself");
  }

  @Test
  void describesAnAliasBeforeATable() throws IOException {
    Files.writeString(directory.resolve("pets.csv"), "name,age\nBo,3\n");
    String script = "DESCRIBE pets; pets = LOAD 'pets.csv' AS (line); DESCRIBE pets";
    assertThat(Outcome.of(directory, "run", "--format", "csv", "-e", script).out())
        .isEqualTo(
            "column,type,nullable\nname,text,true\nage,bigint,true\npets: {line: bytearray}\n");
  }
}
