package dev.duroc.latin.extension;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A loader, resolved for one LOAD.
 *
 * @param schema what AS and the loader say of the rows, taken together
 * @param caster null if the loader's bytearrays are text
 */
public record UserLoader(Plugin loader, @Nullable Schema schema, @Nullable Caster caster) {
  /** What gives the routine that casts a loader's values to a type. Those of one name are alike. */
  public record Caster(String name, Function<PigType, JavaMethodOperator> to) {}
}
