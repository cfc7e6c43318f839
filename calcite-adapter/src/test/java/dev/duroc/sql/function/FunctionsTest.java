package dev.duroc.sql.function;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Primitives;
import dev.duroc.sql.function.base.Overload;
import dev.duroc.sql.function.text.LikeOperators;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  @Test
  void everyOverloadHasAMethodThatGivesItsResult() {
    for (String name : FunctionRegistry.names()) {
      for (Overload overload : FunctionRegistry.named(name).overloads()) {
        assertThat(Primitives.unwrap(overload.operator().method().getReturnType()))
            .as("%s", overload)
            .isEqualTo(overload.result().javaClass());
      }
    }
  }

  @Test
  void likeAgreesWithARegularExpression() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String pattern = pick(random, "a", "b", "😀", "%", "_");
      String text = pick(random, "a", "b", "😀");
      assertThat(LikeOperators.like(text, pattern, ""))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(text.matches(pattern.replace("%", ".*").replace("_", ".")));
    }
  }

  private static String pick(Random random, String... parts) {
    return random
        .ints(random.nextInt(6), 0, parts.length)
        .mapToObj(i -> parts[i])
        .collect(joining());
  }
}
