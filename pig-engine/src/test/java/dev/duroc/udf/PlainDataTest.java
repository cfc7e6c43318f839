package dev.duroc.udf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.algebra.Location;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.extension.Extensions;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.runtime.Plugins;
import dev.duroc.storage.FilePath;
import dev.duroc.storage.Gate;
import dev.duroc.storage.Storage;
import dev.duroc.storage.Stores;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a stage holds of users' code can be written out and read back. */
class PlainDataTest {
  @Test
  void sitesAndSplitsAreSerialisable(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("rows"), "{}\n");
    FilePath directory = FilePath.of(folder);
    Location rows = new Location(directory.toUri(), "rows", Span.NOWHERE);
    Schema bag = Schema.of(Field.unnamed(PigType.bag(Schema.of(Field.unnamed(PigType.LONG)))));
    try (Storage storage = new Storage(new Stores(Map.of(), Map.of()), Gate.trusted());
        UserCode code =
            new UserCode(
                new Hosting(
                    Gate.trusted(),
                    storage,
                    directory,
                    () -> directory,
                    Map.of(),
                    List.of(),
                    Map::of,
                    OutputStream.nullOutputStream(),
                    path -> path))) {
      UserFunction sum =
          code.function(new Extensions.Call(FunctionSpec.of("SUM"), bag, true, Span.NOWHERE))
              .orElseThrow();
      Plugin loader =
          code.loader(FunctionSpec.of("JsonLoader", "n:int"), rows, null).orElseThrow().loader();
      List<Serializable> held = new ArrayList<>(sum.routine().bound());
      held.addAll(List.of(sum.steps().merge().merger(), loader));
      try (Plugins run = code.newPlugins()) {
        held.addAll(run.splits(loader, rows));
      }
      assertThat(held)
          .hasSize(4)
          .allSatisfy(each -> assertThat(SerializationUtils.roundtrip(each)).isEqualTo(each));
    }
  }
}
