package dev.duroc.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;

/** Data that is large enough for several tasks, with one key that has half of the rows. */
final class Sales {
  static final int ROWS = 120_000;

  static final String LOAD =
      """
      sales = LOAD 'sales.tsv' AS (id:int, shop:int, item:chararray, cents:long);
      shops = LOAD 'shops.tsv' AS (shop:int, town:chararray);
      """;

  private Sales() {}

  static void writeTo(Path folder) throws IOException {
    Random random = new Random(9);
    StringBuilder sales = new StringBuilder();
    StringBuilder notes = new StringBuilder("id,note\n");
    for (int id = 0; id < ROWS; id++) {
      String shop =
          id % 97 == 0 ? "" : String.valueOf(random.nextBoolean() ? 7 : random.nextInt(40_000));
      sales.append(
          "%d\t%s\titem-%d\t%d\n".formatted(id, shop, random.nextInt(5000), random.nextInt(900)));
      notes
          .append(id)
          .append(id % 1000 == 0 ? ",\"" + "one, two\n".repeat(900) + "\"\n" : ",plain words\n");
    }
    Files.writeString(folder.resolve("sales.tsv"), sales);
    Files.writeString(folder.resolve("notes.csv"), notes);
    Files.write(
        folder.resolve("shops.tsv"),
        IntStream.range(5, 45_000).mapToObj(shop -> shop + "\ttown-" + shop % 300).toList());
  }
}
