package dev.duroc.generator;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** SQL's types, values and forms of expression, read from a file in {@code src/test/sql/random}. */
final class SqlGrammar {
  /** PostgreSQL's levels of precedence, from the loosest. */
  enum Precedence {
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    BETWEEN,
    OTHER,
    ADDITIVE,
    MULTIPLICATIVE,
    EXPONENT,
    ZONE,
    SIGN,
    CAST,
    PRIMARY;

    boolean isAssociative() {
      return this != IS && this != COMPARISON && this != BETWEEN;
    }
  }

  /** A template of an expression, and the types that its variable {@code T} may stand for. */
  record Form(Precedence precedence, String template, List<String> variable) {}

  static final Splitter ALTERNATIVES = Splitter.on('¦');

  private final ListMultimap<String, String> values = LinkedListMultimap.create();
  private final ListMultimap<String, String> words = ArrayListMultimap.create();
  private final ListMultimap<String, String> sets = ArrayListMultimap.create();
  private final ListMultimap<String, Form> forms = ArrayListMultimap.create();

  SqlGrammar(Path file) throws IOException {
    Precedence precedence = Precedence.PRIMARY;
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("[")) {
        precedence =
            Precedence.valueOf(line.substring(1, line.length() - 1).toUpperCase(Locale.ROOT));
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        List<String> halves = Splitter.on(": ").limit(2).splitToList(line);
        define(Splitter.on(' ').splitToList(halves.get(0)), halves.get(1), precedence);
      }
    }
  }

  private void define(List<String> head, String body, Precedence precedence) {
    switch (head.get(0)) {
      case "values" -> values.putAll(head.get(1), ALTERNATIVES.split(body));
      case "words" -> words.putAll(head.get(1), ALTERNATIVES.split(body));
      case "set" ->
          Splitter.on(' ').split(body).forEach(name -> sets.putAll(head.get(1), members(name)));
      default -> {
        String result = head.get(0);
        List<String> variable =
            head.stream().skip(2).flatMap(name -> members(name).stream()).toList();
        if (result.startsWith("T")) {
          for (String type : variable) {
            forms.put(result.replace("T", type), new Form(precedence, body, List.of(type)));
          }
        } else {
          forms.put(result, new Form(precedence, body, variable));
        }
      }
    }
  }

  List<String> types() {
    return List.copyOf(values.keySet());
  }

  /** The types of a set. A type is a set of one. */
  List<String> members(String name) {
    return sets.containsKey(name) ? List.copyOf(sets.get(name)) : List.of(name);
  }

  List<String> values(String type) {
    return values.get(type);
  }

  List<String> words(String name) {
    return words.get(name);
  }

  List<Form> forms(String type) {
    return forms.get(type);
  }
}
