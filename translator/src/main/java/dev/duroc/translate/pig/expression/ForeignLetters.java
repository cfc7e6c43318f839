package dev.duroc.translate.pig.expression;

import com.google.common.base.Ascii;
import dev.duroc.latin.syntax.Expression;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The letters outside ASCII that a script's queries and the starts of its files have. Pig can treat
 * them as a collation does only if the script names each.
 */
public final class ForeignLetters {
  private final Map<String, Set<Character>> byField = new HashMap<>();
  private final Set<Character> written = new TreeSet<>();

  /** The letters outside ASCII in a text. */
  public static Set<Character> in(String text) {
    Set<Character> letters = new TreeSet<>();
    text.chars()
        .filter(each -> each > Ascii.MAX && Character.isLetter(each))
        .forEach(each -> letters.add((char) each));
    return letters;
  }

  public void addField(String name, Set<Character> letters) {
    byField.computeIfAbsent(name, unused -> new TreeSet<>()).addAll(letters);
  }

  public void addQuery(String text) {
    written.addAll(in(text));
  }

  /** The letters that a text may have. A computed field may have any. */
  Set<Character> of(PigExpression text) {
    Set<Character> letters = new TreeSet<>();
    FieldNames.subexpressions(text.value())
        .filter(Expression.Literal.class::isInstance)
        .forEach(part -> letters.addAll(in(String.valueOf(((Expression.Literal) part).value()))));
    for (String field : FieldNames.in(text.value())) {
      if (byField.containsKey(field)) {
        letters.addAll(byField.get(field));
      } else {
        letters.addAll(written);
        byField.values().forEach(letters::addAll);
      }
    }
    return letters;
  }
}
