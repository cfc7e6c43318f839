package dev.duroc.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.algebra.FileLocation;
import dev.duroc.diagnostic.Span;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  @TempDir Path data;
  private final List<String> opened = new ArrayList<>();

  private final SchemaProvider catalog =
      new DirectoryCatalog(
              new DataDirectory() {
                @Override
                public List<Entry> list(String directory) {
                  return Arrays.stream(data.resolve(directory).toFile().listFiles())
                      .map(
                          file ->
                              new Entry(
                                  file.getName(),
                                  file.isDirectory(),
                                  file.length(),
                                  file.lastModified()))
                      .toList();
                }

                @Override
                public InputStream open(String file) throws IOException {
                  opened.add(file);
                  return Files.newInputStream(data.resolve(file));
                }

                @Override
                public FileLocation locate(String path, Span span) {
                  return new FileLocation(data.toUri(), path, span);
                }
              })
          .defaultSchema();

  @Test
  void aFileIsOpenedOnlyWhenItsTableIsNewOrHasChanged() throws IOException {
    Files.writeString(data.resolve("a.csv"), "x\n1\n");
    assertThat(catalog.tableNames()).containsExactly("a");
    Files.writeString(data.resolve("b.tsv"), "y\n2\n");
    assertThat(catalog.tableNames()).containsExactly("a", "b");
    assertThat(columns("A")).containsExactly("x BIGINT");
    int opensToDescribe = opened.size();
    assertThat(columns("a")).containsExactly("x BIGINT");
    assertThat(opened).containsOnly("a.csv").hasSize(opensToDescribe);

    Files.writeString(data.resolve("a.csv"), "x,z\n1.5,2024-01-31\n");
    assertThat(columns("a")).containsExactly("x DECIMAL", "z DATE");
  }

  @Test
  void inferenceKeepsAsTextWhatANumberWouldChange() throws IOException {
    Files.writeString(
        data.resolve("t.csv"), "a,b,c,d,e,f\n007,+31,12E3,99999999999999999999,1.5e3,10.0.0.1\n");
    assertThat(columns("t"))
        .containsExactly(
            "a VARCHAR", "b VARCHAR", "c VARCHAR", "d DECIMAL", "e DOUBLE", "f VARCHAR");
  }

  @Test
  void keysAreKept() throws IOException {
    Files.writeString(data.resolve("line.tbl"), "");
    Files.writeString(
        data.resolve("schema.sql"),
        """
        DROP TABLE IF EXISTS line;
        CREATE TABLE public.line (
          id INT, n INT DEFAULT 0 CHECK (n IN (1, 2)), key TEXT UNIQUE,
          part INT REFERENCES part ON DELETE SET NULL, CONSTRAINT pk PRIMARY KEY (ID, n)
        ) ENGINE=InnoDB;
        ALTER TABLE ONLY line ADD CONSTRAINT fk FOREIGN KEY (id) REFERENCES sale (sale_id);
        """);
    Table line = catalog.table("line").map(TableProvider::table).orElseThrow();
    assertThat(line.keys())
        .isEqualTo(
            new Table.Keys(
                List.of("id", "n"),
                List.of(List.of("key")),
                List.of(
                    new Table.ForeignKey(List.of("part"), "part", List.of()),
                    new Table.ForeignKey(List.of("id"), "sale", List.of("sale_id")))));
    assertThat(line.columns())
        .map(Table.Column::nullable)
        .containsExactly(false, false, true, true);
  }

  private List<String> columns(String table) {
    return catalog.table(table).map(TableProvider::table).orElseThrow().columns().stream()
        .map(column -> column.name() + " " + column.type().name())
        .toList();
  }
}
