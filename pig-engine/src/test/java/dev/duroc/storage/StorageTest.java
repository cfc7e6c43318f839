package dev.duroc.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.storage.fs.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
  @TempDir Path scratch;
  private final Storage storage =
      new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted());
  private Path directory;
  private FilePath base;

  @BeforeEach
  void layOutFiles() throws IOException {
    directory = scratch.resolve("[100%] é {a,b}");
    base = FilePath.of(directory);
    for (String name :
        List.of(
            "2020/q1.tsv",
            "2020/q2.tsv",
            "2020/_SUCCESS",
            "2021/deep/q1.tsv",
            "2021/.git/x",
            "a, b[1].csv")) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.writeString(directory.resolve(name), name);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2020                      | 2020/q1.tsv 2020/q2.tsv
          2021/                     | 2021/deep/q1.tsv
          20*                       | 2020/q1.tsv 2020/q2.tsv 2021/deep/q1.tsv
          2020/*                    | 2020/q1.tsv 2020/q2.tsv
          202?/q[^1].tsv            | 2020/q2.tsv
          {2019,2021/deep,2020}/q1* | 2020/q1.tsv 2021/deep/q1.tsv
          2021,2020/q{1,{2,3}}.tsv  | 2021/deep/q1.tsv 2020/q1.tsv 2020/q2.tsv
          2021/../2020/./q1.tsv     | 2020/q1.tsv
          a, b[1].csv               | a, b[1].csv
          """)
  void listsFiles(String written, String names) {
    assertThat(list(written).stream().map(InputFile::name).collect(joining(" "))).isEqualTo(names);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2020/q3.tsv      | did you mean `2020/q1.tsv`?
          2021/depp/q1.tsv | did you mean `2021/deep/q1.tsv`?
          2020/q2          | did you mean `2020/q2.tsv`?
          2020,absent      | no file or folder named `absent`
          2020/*.csv       | no file matches `2020/*.csv`
          2020/q[1         | is not a valid path
          file://tmp/x     | write `file:///tmp/x`
          """)
  void explainsWhatItCannotFind(String written, String message) {
    assertThatThrownBy(() -> list(written))
        .isInstanceOf(DurocException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesPatternsAndLinksThatHaveNoEnd() throws IOException {
    assertThatThrownBy(() -> list("{a,b}".repeat(40)))
        .hasMessageContaining("too many alternatives");
    Files.createSymbolicLink(directory.resolve("2020/again"), directory.resolve("2020"));
    assertThatThrownBy(() -> list("2020"))
        .hasMessageContaining("`2020/again` links to a folder that holds it");
  }

  @Test
  void opensAtAnOffset() throws IOException {
    try (InputStream input = storage.open(list("2020/q2.tsv").get(0), 5)) {
      assertThat(input).hasContent("q2.tsv");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".gz", ".bz2"})
  void readsBackCompressedOutputEvenWhenConcatenated(String extension) throws IOException {
    try (StagedOutput output = storage.stage(base.child("out" + extension))) {
      try (OutputStream part = output.createPart("part", "")) {
        part.write("rows".getBytes(UTF_8));
      }
      output.publish();
    }
    Path part = directory.resolve("out" + extension + "/part" + extension);
    Files.write(part, Files.readAllBytes(part), StandardOpenOption.APPEND);
    InputFile file = list("out" + extension).get(0);
    assertThat(file.splittable()).isFalse();
    try (InputStream input = storage.open(file, 0)) {
      assertThat(input).hasContent("rowsrows");
    }
  }

  @Test
  void outputIsHiddenUntilPublishedAndGoneIfItNeverIs() throws IOException {
    String[] before = directory.toFile().list();
    StagedOutput output = storage.stage(base.resolve("new/parent/out"));
    output.createPart("part", "").close();
    assertThat(list(".")).hasSize(4);
    storage.close();
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder(before);
    assertThatThrownBy(output::publish).hasMessageContaining("closed");
  }

  @Test
  void neverReplacesWhatAppearedMeanwhile() throws IOException {
    try (StagedOutput output = storage.stage(base.child("out"))) {
      output.createPart("part", "").close();
      Files.createDirectory(directory.resolve("out"));
      assertThatThrownBy(output::publish).hasMessageContaining("already exists");
    }
    assertThat(directory.resolve("out")).isEmptyDirectory();
  }

  private List<InputFile> list(String written) {
    return storage.list(new FileLocation(base.toUri(), written, Span.NOWHERE));
  }
}
