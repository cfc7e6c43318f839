package dev.duroc.generator;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A script while it is being written, and the files that it loads. */
final class ScriptBuilder {
  private final RandomChoices random;
  private final boolean raggedWithoutSchema;
  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> files = new TreeMap<>();

  ScriptBuilder(RandomChoices random) {
    this.random = random;
    this.raggedWithoutSchema = random.percent(40);
  }

  String text() {
    return String.join("\n", statements) + "\n";
  }

  boolean mentions(String keyword) {
    return text().contains(keyword);
  }

  void add(String statement) {
    statements.add(statement);
  }

  /** Applies some operator that suits the input, and takes back those that turn out not to. */
  Relation applyOneOf(List<UnaryOperator<Relation>> operators, Relation input) {
    int written = statements.size();
    int loaded = files.size();
    return random.retrying(
        () -> {
          statements.subList(written, statements.size()).clear();
          files.keySet().removeIf(name -> name.compareTo(fileName(loaded)) >= 0);
          return random.pick(operators).apply(input);
        });
  }

  Map<String, String> files() {
    return files;
  }

  Relation load() {
    RandomTables randomTables = new RandomTables(random);
    boolean typed = random.percent(78);
    return load(
        typed ? randomTables.schema() : randomTables.untypedSchema(), typed || random.percent(35));
  }

  Relation load(List<Field> fields, boolean hasSchema) {
    String file = fileName(files.size());
    files.put(file, new RandomTables(random).file(fields, hasSchema || raggedWithoutSchema));
    String schema = hasSchema ? " AS (" + Field.declarations(fields) + ")" : "";
    return new Relation(define("LOAD '%s'%s", file, schema), fields, hasSchema, true);
  }

  private static String fileName(int number) {
    return (char) ('a' + number) + ".tsv";
  }

  Relation foreach(Relation input) {
    return foreach(input, input.references(random));
  }

  Relation foreach(Relation input, List<Field> scope) {
    RandomForeach body = new RandomForeach(random, scope);
    // To sort bags as it groups, Pig uses a comparator in which the nulls of two inputs meet.
    random.require(
        !input.hasBagsOfSeveralInputs() || !body.text().matches("(?s).*(ORDER|DISTINCT).*"));
    String alias = define("FOREACH %s %s", input.alias(), body.text());
    return new Relation(alias, body.output(), true, input.ordered() && body.keepsOrder());
  }

  Relation filter(Relation input) {
    String condition = over(input).condition();
    // Pig moves this test of a COGROUP's bag before the COGROUP, and loses null groups.
    random.require(!input.hasBagsOfSeveralInputs() || !condition.matches(".*(r|\\$)\\d+ IS .*"));
    String alias = define("FILTER %s BY %s", input.alias(), condition);
    return input.renamed(alias, input.ordered());
  }

  /** Pig pads a short row up to its key, which shows where there is no schema. */
  void requireEven(Relation input) {
    random.require(input.hasSchema() || !raggedWithoutSchema);
  }

  RandomExpressions over(Relation input) {
    return new RandomExpressions(random, input.references(random));
  }

  @FormatMethod
  String define(String format, Object... parts) {
    String alias = random.name("r");
    statements.add(alias + " = " + String.format(format, parts) + ";");
    return alias;
  }
}
