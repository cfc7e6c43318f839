package dev.duroc.udf;

import static org.assertj.core.api.Assertions.assertThat;

import dev.duroc.algebra.FileLocation;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.extension.UserCodeResolver;
import dev.duroc.latin.extension.UserFunction;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.runtime.PluginFactory;
import dev.duroc.storage.AccessControl;
import dev.duroc.storage.FileStores;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import dev.duroc.udf.spec.UdfHost;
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
    FileLocation rows = new FileLocation(directory.toUri(), "rows", Span.NOWHERE);
    Schema bag = Schema.of(Field.unnamed(PigType.bag(Schema.of(Field.unnamed(PigType.LONG)))));
    try (Storage storage =
            new Storage(new FileStores(Map.of(), Map.of()), AccessControl.trusted());
        UserCode code =
            new UserCode(
                new UdfHost(
                    AccessControl.trusted(),
                    storage,
                    directory,
                    () -> directory,
                    Map.of(),
                    List.of(),
                    Map::of,
                    OutputStream.nullOutputStream(),
                    path -> path))) {
      UserFunction sum =
          code.function(new UserCodeResolver.Call(FunctionSpec.of("SUM"), bag, true, Span.NOWHERE))
              .orElseThrow();
      Plugin loader =
          code.loader(FunctionSpec.of("JsonLoader", "n:int"), rows, null).orElseThrow().loader();
      List<Serializable> held = new ArrayList<>(sum.method().boundConstants());
      held.addAll(List.of(sum.steps().merge().merger(), loader));
      try (PluginFactory run = code.newPlugins()) {
        held.addAll(run.splits(loader, rows));
      }
      assertThat(held)
          .hasSize(4)
          .allSatisfy(each -> assertThat(SerializationUtils.roundtrip(each)).isEqualTo(each));
    }
  }
}
