package dev.duroc.generator;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A script while it is being written, and the files that it loads. */
final class Script {
  private final Dice dice;
  private final boolean raggedWithoutSchema;
  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> files = new TreeMap<>();

  Script(Dice dice) {
    this.dice = dice;
    this.raggedWithoutSchema = dice.percent(40);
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
    return dice.retrying(
        () -> {
          statements.subList(written, statements.size()).clear();
          files.keySet().removeIf(name -> name.compareTo(fileName(loaded)) >= 0);
          return dice.pick(operators).apply(input);
        });
  }

  Map<String, String> files() {
    return files;
  }

  Relation load() {
    Data data = new Data(dice);
    boolean typed = dice.percent(78);
    return load(typed ? data.schema() : data.untypedSchema(), typed || dice.percent(35));
  }

  Relation load(List<Field> fields, boolean hasSchema) {
    String file = fileName(files.size());
    files.put(file, new Data(dice).file(fields, hasSchema || raggedWithoutSchema));
    String schema = hasSchema ? " AS (" + Field.declarations(fields) + ")" : "";
    return new Relation(define("LOAD '%s'%s", file, schema), fields, hasSchema, true);
  }

  private static String fileName(int number) {
    return (char) ('a' + number) + ".tsv";
  }

  Relation foreach(Relation input) {
    return foreach(input, input.references(dice));
  }

  Relation foreach(Relation input, List<Field> scope) {
    Foreach body = new Foreach(dice, scope);
    // To sort bags as it groups, Pig uses a comparator in which the nulls of two inputs meet.
    dice.require(
        !input.hasBagsOfSeveralInputs() || !body.text().matches("(?s).*(ORDER|DISTINCT).*"));
    String alias = define("FOREACH %s %s", input.alias(), body.text());
    return new Relation(alias, body.output(), true, input.ordered() && body.keepsOrder());
  }

  Relation filter(Relation input) {
    String condition = over(input).condition();
    // Pig moves this test of a COGROUP's bag before the COGROUP, and loses null groups.
    dice.require(!input.hasBagsOfSeveralInputs() || !condition.matches(".*(r|\\$)\\d+ IS .*"));
    String alias = define("FILTER %s BY %s", input.alias(), condition);
    return input.renamed(alias, input.ordered());
  }

  /** Pig pads a short row up to its key, which shows where there is no schema. */
  void requireEven(Relation input) {
    dice.require(input.hasSchema() || !raggedWithoutSchema);
  }

  Expressions over(Relation input) {
    return new Expressions(dice, input.references(dice));
  }

  @FormatMethod
  String define(String format, Object... parts) {
    String alias = dice.name("r");
    statements.add(alias + " = " + String.format(format, parts) + ";");
    return alias;
  }
}
