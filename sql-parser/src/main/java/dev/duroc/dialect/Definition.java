package dev.duroc.dialect;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The builder in which a {@link Dialect} is written. Its tables are lists of {@code from→to}. */
final class Definition {
  private static final String END_OF_LINE = "[ \\t]*+(?=--|[\\r\\n]|\\z)";

  final String product;
  final Set<Feature> features = EnumSet.noneOf(Feature.class);
  final Map<String, String> keywords = new HashMap<>();
  final Map<String, String> operators = new HashMap<>();
  final Map<String, String> types = new HashMap<>();
  final Alternatives heading = new Alternatives("\\uFEFF?", "");
  final Alternatives terminator = new Alternatives("", END_OF_LINE);
  final Alternatives skipped = new Alternatives("", END_OF_LINE);
  final Alternatives refused = new Alternatives("", "(?!(?<=\\w)\\w|(?<!\\s\\w{1,40})\\s*=)");
  final Alternatives lacking = new Alternatives("", "\\b");
  final Alternatives marks = new Alternatives("", "");
  final Set<String> niladic = new HashSet<>();
  final Set<String> differing = new HashSet<>();
  Collation collation = Collation.BINARY;
  Set<String> defaultSchemas = Set.of();

  /** A pattern that ignores case, and is compiled when it is first needed. */
  static final class Alternatives {
    private final List<String> choices = new ArrayList<>(List.of("(?!)"));
    private final Supplier<Pattern> pattern;

    Alternatives(String before, String after) {
      pattern =
          Suppliers.memoize(
              () ->
                  Pattern.compile(
                      before + "(?:" + String.join("|", choices) + ")" + after,
                      Pattern.CASE_INSENSITIVE));
    }

    Pattern get() {
      return pattern.get();
    }
  }

  Definition(String product) {
    this.product = product;
  }

  Definition has(Feature... more) {
    features.addAll(List.of(more));
    return this;
  }

  Definition collates(Collation byDefault) {
    collation = byDefault;
    return this;
  }

  Definition keywords(String table) {
    return add(table, keywords);
  }

  /** An operator takes the precedence of the token that it is mapped to, and keeps its own name. */
  Definition operators(String table) {
    return add(table, operators);
  }

  /** An entry such as {@code FLOAT(P,S)} applies only to a type that has both sizes. */
  Definition types(String table) {
    return add(table, types);
  }

  Definition heading(String pattern) {
    return add(pattern, heading);
  }

  Definition endsStatementsAt(String pattern) {
    return add(pattern, terminator).skips(pattern);
  }

  Definition skips(String pattern) {
    return add(pattern, skipped);
  }

  Definition refuses(String pattern) {
    return add(pattern, refused);
  }

  Definition lacks(String pattern) {
    return add(pattern, lacking);
  }

  Definition defaultSchemas(String... names) {
    defaultSchemas = Set.of(names);
    return this;
  }

  Definition marks(String pattern) {
    return add(pattern, marks);
  }

  Definition niladic(String names) {
    niladic.addAll(List.of(names.split(" ", -1)));
    return this;
  }

  Definition differsIn(String operators) {
    differing.addAll(List.of(operators.split(" ", -1)));
    return this;
  }

  private Definition add(String pattern, Alternatives alternatives) {
    alternatives.choices.add(pattern);
    return this;
  }

  private Definition add(String table, Map<String, String> map) {
    for (String entry : table.split(" ", -1)) {
      int arrow = entry.indexOf('→');
      map.put(entry.substring(0, arrow), entry.substring(arrow + 1));
    }
    return this;
  }
}
