package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.translate.pig.expression.PigExpression;
import java.util.List;

/**
 * Handles the {@code alias::} prefixes that JOIN and FLATTEN put on field names. Pig needs a prefix
 * only where a name would be ambiguous.
 */
final class FieldPrefixes {
  private FieldPrefixes() {}

  static List<String> prefixed(String prefix, List<String> fields) {
    return fields.stream().map(field -> prefix + field).toList();
  }

  /** A reference to a field by its shortest unambiguous name. */
  static PigExpression reference(
      String field, List<String> fields, PigType type, boolean nullable) {
    String name = field;
    for (int at = field.lastIndexOf("::");
        at >= 0 && name.equals(field);
        at = field.lastIndexOf("::", at - 1)) {
      String ending = field.substring(at + 2);
      name = fields.stream().filter(other -> endsIn(other, ending)).count() == 1 ? ending : field;
    }
    return PigExpression.of(Expression.reference(name), type, nullable);
  }

  /** Resolves a name to the field's fully prefixed name. */
  static String resolve(String name, List<String> fields) {
    return fields.contains(name)
        ? name
        : fields.stream().filter(field -> endsIn(field, name)).findFirst().orElseThrow();
  }

  static boolean has(List<String> fields, String name) {
    return fields.stream().anyMatch(field -> endsIn(field, name));
  }

  /**
   * An allocator of names that collide with none of these fields, with or without their prefixes.
   */
  static PigNameAllocator allocatorAvoiding(List<String> fields) {
    PigNameAllocator names = new PigNameAllocator();
    fields.stream()
        .map(field -> field.substring(field.lastIndexOf(':') + 1))
        .distinct()
        .forEach(names::field);
    return names;
  }

  /** A projection: {@code bag.field} or {@code bag.(field, ...)}. */
  static Expression project(Expression bag, List<PigExpression> fields) {
    return new Expression.Projection(
        Span.NOWHERE, bag, fields.stream().map(PigExpression::value).collect(toImmutableList()));
  }

  private static boolean endsIn(String field, String name) {
    return field.equals(name) || field.endsWith("::" + name);
  }
}
