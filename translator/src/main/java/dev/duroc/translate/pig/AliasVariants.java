package dev.duroc.translate.pig;

import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/**
 * Finds another name for a relation whose first choice is taken, by what sets its statement apart.
 */
final class AliasVariants {
  private static final int LONGEST = 40;

  private AliasVariants() {}

  /** A variant of a name that is free, or else the name itself, which then gets a number. */
  static String free(String name, String subject, Operator operator, Predicate<String> isFree) {
    List<String> names = new ArrayList<>(List.of(name));
    if (operator instanceof Operator.Foreach foreach && name.matches("per_.*|.*summary|overall")) {
      Util.last(foreach.items())
          .as()
          .forEach(
              field ->
                  names.add(
                      Nouns.words(String.valueOf(field.name()))
                          + (name.startsWith("per_") ? "_" + name : "_overall")));
    }
    if (NameSuggester.isTable(subject)
        && !name.startsWith("groups_")
        && !name.contains(Nouns.singular(subject))) {
      names.add(
          name.matches("sorted|numbered")
              ? name + "_" + Nouns.plural(subject)
              : subject + "_" + name);
    }
    if (operator instanceof Operator.Group group
        && name.startsWith("by_")
        && group.inputs().size() > 1) {
      names.add("both_" + name);
    } else if (operator instanceof Operator.Group group
        && name.startsWith("by_")
        && !aliasOf(Util.last(group.inputs())).matches("(with|per)_.*")) {
      names.add(aliasOf(Util.last(group.inputs())) + "_" + name);
    } else if (operator instanceof Operator.Foreach foreach
        && foreach.input() instanceof Name input
        && input.text().endsWith("_" + Nouns.plural(subject))
        && !name.matches("(other|result|per)(_.*)?")) {
      names.add("selected_" + input.text());
    } else if (operator instanceof Operator.Join join) {
      names.add("with_" + aliasOf(Util.last(join.inputs())).replaceFirst("^with_", ""));
    }
    names.removeIf(each -> each.length() > LONGEST && !each.equals(name));
    if (name.matches("(by|per|with|all|sorted)_.*")) {
      names.add(name + "_again");
    } else if (!name.matches("(result|other)(_.*)?")) {
      Stream.of("other_", "third_", "fourth_").forEach(prefix -> names.add(prefix + name));
    }
    return names.stream().filter(isFree).findFirst().orElse(name);
  }

  private static String aliasOf(Operator.Keyed input) {
    return ((Name) input.input()).text();
  }
}
