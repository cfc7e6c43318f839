package dev.duroc.translate.pig;

import static com.google.common.collect.ImmutableList.toImmutableList;

import dev.duroc.builtin.type.PigType;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.translate.pig.expression.PigExpression;
import java.util.List;

/**
 * JOIN and FLATTEN put {@code alias::} before a field's name. Pig needs it only to tell two apart.
 */
final class FieldPrefixes {
  private FieldPrefixes() {}

  static List<String> prefixed(String prefix, List<String> fields) {
    return fields.stream().map(field -> prefix + field).toList();
  }

  /** A field, by the shortest name that only it has. */
  static PigExpression term(String field, List<String> fields, PigType type, boolean nullable) {
    String name = field;
    for (int at = field.lastIndexOf("::");
        at >= 0 && name.equals(field);
        at = field.lastIndexOf("::", at - 1)) {
      String ending = field.substring(at + 2);
      name = fields.stream().filter(other -> endsIn(other, ending)).count() == 1 ? ending : field;
    }
    return PigExpression.of(Expression.reference(name), type, nullable);
  }

  /** The full name of the field that a name stands for. */
  static String resolve(String name, List<String> fields) {
    return fields.contains(name)
        ? name
        : fields.stream().filter(field -> endsIn(field, name)).findFirst().orElseThrow();
  }

  static boolean has(List<String> fields, String name) {
    return fields.stream().anyMatch(field -> endsIn(field, name));
  }

  /** Names that none of these fields has, with or without its prefixes. */
  static PigNameAllocator namesBeside(List<String> fields) {
    PigNameAllocator names = new PigNameAllocator();
    fields.stream()
        .map(field -> field.substring(field.lastIndexOf(':') + 1))
        .distinct()
        .forEach(names::field);
    return names;
  }

  /** {@code bag.field} or {@code bag.(field, ...)} */
  static Expression of(Expression bag, List<PigExpression> fields) {
    return new Expression.Projection(
        Span.NOWHERE, bag, fields.stream().map(PigExpression::value).collect(toImmutableList()));
  }

  private static boolean endsIn(String field, String name) {
    return field.equals(name) || field.endsWith("::" + name);
  }
}
