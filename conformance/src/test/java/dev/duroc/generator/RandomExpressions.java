package dev.duroc.generator;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the holes in {@link ExpressionTemplates} from the fields in scope. */
final class RandomExpressions {
  private static final Pattern HOLE = Pattern.compile("<(?:(bag|list):)?(\\w+)([!=.]?)>");
  private static final Pattern FIELD = Pattern.compile("\\b[fnr]\\d|\\$|group|cube|token");
  private static final int DEPTH = 2;

  private final RandomChoices random;
  private final List<Field> leaves = new ArrayList<>();

  /** Takes each field as a script refers to it. */
  RandomExpressions(RandomChoices random, List<Field> references) {
    this.random = random;
    references.forEach(this::addWithParts);
  }

  private void addWithParts(Field field) {
    leaves.add(field);
    if (field.kind() == Kind.TUPLE) {
      Field.references(field.parts(), random)
          .forEach(part -> addWithParts(part.as(field.text() + "." + part.text())));
    } else if (field.kind() == Kind.MAP) {
      leaves.add(
          field.parts().get(0).as(field.text() + "#'" + random.pick(RandomTables.MAP_KEYS) + "'"));
    }
  }

  Field leaf(Predicate<Kind> wanted) {
    return random.pick(leaves.stream().filter(leaf -> wanted.test(leaf.kind())).toList());
  }

  /** Never a constant, for which Pig would drop a nested FILTER and leave a null bag null. */
  String condition() {
    return random.retrying(
        () -> {
          List<String> forms =
              random.percent(12)
                  ? ExpressionTemplates.WHOLE_CONDITIONS
                  : ExpressionTemplates.CONDITIONS;
          String condition = fill(random.pick(forms), Kind.BOOLEAN, DEPTH);
          random.require(FIELD.matcher(condition).find());
          return condition;
        });
  }

  /** An expression of any type but a container's. */
  Field any() {
    return random.retrying(
        () -> {
          Kind kind =
              random.percent(14)
                  ? Kind.OPAQUE
                  : random.percent(35)
                      ? random.pick(Kind.KEYS)
                      : leaf(ExpressionTemplates.CONSTANTS::containsKey).kind();
          return new Field(compound(kind, DEPTH), kind);
        });
  }

  /** An expression that is one call of a function over a bag. */
  Field aggregate() {
    return random.retrying(
        () -> {
          Kind kind = random.percent(35) ? Kind.LONG : random.pick(List.of(Kind.values()));
          List<String> forms = ExpressionTemplates.BY_TYPE.getOrDefault(kind, List.of());
          String form =
              random.pick(forms.stream().filter(f -> f.matches(".*<(bag|list).*")).toList());
          return new Field(fill(form, kind, 1), kind);
        });
  }

  /** Usually a field of the type, or else an expression that reads some field. */
  String key(Kind kind) {
    boolean plain = random.percent(75) && leaves.stream().anyMatch(leaf -> leaf.kind() == kind);
    String key = plain ? leaf(kind::equals).text() : compound(kind, 1);
    // With a constant for a key, Pig may never finish.
    random.require(FIELD.matcher(key).find());
    return key;
  }

  String of(Kind kind, int depth) {
    if (depth > 0 && random.percent(45)) {
      return compound(kind, depth);
    }
    boolean field = random.percent(85) && leaves.stream().anyMatch(leaf -> leaf.kind() == kind);
    return field ? leaf(kind::equals).text() : word(ExpressionTemplates.CONSTANTS.get(kind));
  }

  private String compound(Kind kind, int depth) {
    boolean general = kind != Kind.OPAQUE && random.percent(12);
    List<String> forms =
        general ? ExpressionTemplates.OF_ANY_TYPE : ExpressionTemplates.BY_TYPE.get(kind);
    return random.retrying(() -> fill(random.pick(forms), kind, depth));
  }

  private String fill(String form, Kind own, int depth) {
    Kind key =
        random.pick(List.of(Kind.INT, Kind.CHARARRAY, Kind.CHARARRAY, Kind.LONG, Kind.DOUBLE));
    String filled =
        HOLE.matcher(form)
            .replaceAll(
                hole ->
                    Matcher.quoteReplacement(
                        hole(hole.group(1), hole.group(2), hole.group(3), own, key, depth - 1)));
    // Pig miscalculates calls and MATCHES when it folds constants, so only arithmetic may be one.
    random.require(FIELD.matcher(filled).find() || !filled.matches(".*[A-Z]\\w+[( ].*"));
    return filled;
  }

  private String hole(String bag, String name, String mark, Kind own, Kind key, int depth) {
    if (ExpressionTemplates.WORDS.containsKey(name)) {
      return word(ExpressionTemplates.WORDS.get(name));
    }
    return switch (name) {
      case "condition" -> nestedCondition(depth);
      case "any" -> leaf(kind -> kind != Kind.OPAQUE && kind != Kind.BIGDECIMAL).text();
      case "bag" -> leaf(Kind::isBag).text();
      case "rows" -> leaf(Kind.BAG::equals).text();
      case "map" -> leaf(Kind.MAP::equals).text();
      case "T" -> value(bag, own, mark, depth);
      case "K" -> value(bag, key, mark, depth);
      case "number" -> value(bag, random.pick(Kind.NUMBERS), mark, depth);
      default -> value(bag, Kind.valueOf(name.toUpperCase(Locale.ROOT)), mark, depth);
    };
  }

  private String nestedCondition(int depth) {
    return random.retrying(
        () -> {
          String form = random.pick(ExpressionTemplates.CONDITIONS);
          random.require(depth > 0 || !form.contains("<condition>"));
          return fill(form, Kind.BOOLEAN, depth);
        });
  }

  private String value(String bag, Kind kind, String mark, int depth) {
    if (bag != null) {
      Field whole = leaf(bag.equals("list") ? Kind.LIST::equals : Kind::isBag);
      List<Field> parts = Field.references(whole.parts(), random);
      return whole.text()
          + "."
          + random.pick(parts.stream().filter(part -> part.kind() == kind).toList()).text();
    }
    return switch (mark) {
      case "." -> leaf(kind::equals).text();
      case "=" -> word(ExpressionTemplates.CONSTANTS.get(kind));
      case "!" -> {
        String field = leaf(kind::equals).text();
        yield "(%s IS NULL ? %s : %s)"
            .formatted(field, word(ExpressionTemplates.CONSTANTS.get(kind)), field);
      }
      default -> of(kind, depth);
    };
  }

  private String word(String words) {
    return random.pick(Splitter.on(' ').splitToList(words));
  }
}
