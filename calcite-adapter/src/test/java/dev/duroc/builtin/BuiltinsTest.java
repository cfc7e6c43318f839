package dev.duroc.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.FunctionContext;
import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.value.Bytes;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BuiltinsTest {
  @Test
  void everySignatureHasAMethodThatTakesItsArguments() {
    for (Builtin builtin : BuiltinRegistry.all()) {
      JavaMethodOperator routine = builtin.operator(ImmutableList.of());
      Method method = routine.method();
      long operands =
          Arrays.stream(method.getParameterTypes())
                  .filter(type -> type != FunctionContext.class)
                  .count()
              - routine.boundConstants().size();
      int declared = builtin.parameters().size();
      assertTrue(
          method.isVarArgs()
              ? operands <= declared + 1
              : operands == declared && !builtin.variadic(),
          builtin.toString());
    }
  }

  @Test
  void everyBuiltinHasHelp() {
    assertThat(BuiltinRegistry.all()).extracting(Builtin::name).isSubsetOf(BuiltinRegistry.names());
  }

  @Test
  void theQuickReadingOfNumbersAgreesWithJavas() {
    Random random = new Random(1);
    for (int trial = 0; trial < 20_000; trial++) {
      String text =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(18))
              .toPlainString();
      double number = Double.parseDouble(text);
      assertEquals(number, PigCasts.toDouble(Bytes.of(text)), text);
      assertEquals(
          Math.abs(number) < 0x1p31 ? (int) number : null, PigCasts.toInt(Bytes.of(text)), text);
    }
  }

  @Test
  void whatFailsPigsJobIsNull() {
    assertNull(PigArithmetic.remainder(1, 0));
    assertNull(PigCasts.toBigdecimal("n/a"));
    assertNull(PigCasts.toInt("2147483648"));
  }
}
