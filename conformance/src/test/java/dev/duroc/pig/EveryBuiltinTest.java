package dev.duroc.pig;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.reflect.ClassPath;
import dev.duroc.cli.Outcome;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.pig.EvalFunc;
import org.apache.pig.LoadFunc;
import org.apache.pig.StoreFuncInterface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Walks Pig's jar, and has a script name each function, loader and storer in it. */
class EveryBuiltinTest {
  private static final String PACKAGE = "org.apache.pig.builtin";

  /** Those that need a library that Duroc does not carry, with a script that would use each. */
  private static final ImmutableMap<String, String> NEED_A_LIBRARY =
      ImmutableMap.of(
          "AvroStorage", "a = LOAD 'x' USING AvroStorage('row');",
          "TrevniStorage", "a = LOAD 'x' USING TrevniStorage();",
          "OrcStorage", "a = LOAD 'x' USING OrcStorage('-c NONE');",
          "ParquetLoader", "a = LOAD 'x' USING ParquetLoader('n:int');",
          "HiveUDF", "DEFINE f HiveUDF('sin'); a = FOREACH (LOAD 'x') GENERATE f($0);",
          "HiveUDAF", "DEFINE f HiveUDAF('avg'); a = FOREACH (LOAD 'x') GENERATE f($0);",
          "HiveUDTF", "DEFINE f HiveUDTF('explode'); a = FOREACH (LOAD 'x') GENERATE f($0);");

  @TempDir Path directory;

  @Test
  void eachIsFoundOrSaysWhatToRegister() throws IOException {
    List<String> found = new ArrayList<>();
    for (ClassPath.ClassInfo builtin :
        ClassPath.from(getClass().getClassLoader()).getTopLevelClasses(PACKAGE)) {
      String name = builtin.getSimpleName();
      if (NEED_A_LIBRARY.containsKey(name)) {
        assertThat(errors(NEED_A_LIBRARY.get(name))).contains("REGISTER the jars of `org.apache.");
      } else if (!name.startsWith("Hive") && use(builtin.load()).isPresent()) {
        // The arguments suit few of them, so a complaint about those shows that it was found.
        assertThat(errors(use(builtin.load()).get()))
            .as(name)
            .doesNotContain(
                "named `", "not yet supported", "internal error", "needs a library", "` is not a ");
        found.add(name);
      }
    }
    assertThat(found).hasSizeGreaterThan(140).contains("UPPER", "UniqueID", "BinStorage");
  }

  private static Optional<String> use(Class<?> type) {
    String name = type.getSimpleName();
    if (Modifier.isAbstract(type.getModifiers()) || !Modifier.isPublic(type.getModifiers())) {
      return Optional.empty();
    } else if (EvalFunc.class.isAssignableFrom(type)) {
      return Optional.of("a = FOREACH (LOAD 'x') GENERATE " + type.getName() + "($0);");
    } else if (LoadFunc.class.isAssignableFrom(type)) {
      return Optional.of("a = LOAD 'x' USING " + name + "();");
    }
    return StoreFuncInterface.class.isAssignableFrom(type)
        ? Optional.of("a = LOAD 'x' AS (n:int); STORE a INTO '" + name + "' USING " + name + "();")
        : Optional.empty();
  }

  private String errors(String script) throws IOException {
    Files.writeString(directory.resolve("x"), "1\n");
    return Outcome.of(directory, "-e", script).errors();
  }
}
