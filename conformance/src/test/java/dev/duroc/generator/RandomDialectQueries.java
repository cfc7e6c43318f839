package dev.duroc.generator;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Random queries in MySQL's or SQLite's dialect, from the grammars in {@code
 * src/test/sql/dialects}.
 */
public final class RandomDialectQueries {
  private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»");
  private static final Pattern HOLE = Pattern.compile("\\$([a-z]+)");

  private final SqlGrammar shared;
  private final SqlGrammar own;

  public RandomDialectQueries(Path directory, String dialect) throws IOException {
    shared = new SqlGrammar(directory.resolve("random-shared.txt"));
    own = new SqlGrammar(directory.resolve("random-" + dialect + ".txt"));
  }

  /** The query that a seed has at an index. */
  public String query(long seed, int index) {
    RandomChoices random = new RandomChoices((seed << 32) + index);
    return expand("query", random.between(2, 3), random);
  }

  private String expand(String name, int depth, RandomChoices random) {
    List<SqlGrammar.Form> forms =
        Stream.concat(shared.forms(name).stream(), own.forms(name).stream()).toList();
    List<String> leaves = shared.words(name);
    if (!leaves.isEmpty() && (forms.isEmpty() || depth <= 0 || random.percent(20))) {
      return random.pick(leaves);
    }
    String template =
        CHOICE
            .matcher(random.pick(forms).template())
            .replaceAll(
                choice ->
                    Matcher.quoteReplacement(
                        random.pick(SqlGrammar.ALTERNATIVES.splitToList(choice.group(1)))));
    return HOLE.matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(expand(hole.group(1), depth - 1, random)));
  }
}
