package dev.duroc.latin.extension;

import dev.duroc.algebra.JavaMethodOperator;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A user's loader, resolved for one LOAD.
 *
 * @param schema the AS clause merged with the schema that the loader reports
 * @param caster null if the loader's bytearrays are text
 */
public record UserLoader(Plugin loader, @Nullable Schema schema, @Nullable Caster caster) {
  /**
   * Supplies the operator that casts a loader's values to a given type. Casters with the same name
   * are equivalent.
   */
  public record Caster(String name, Function<PigType, JavaMethodOperator> to) {}
}
