package dev.duroc.generator;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the holes in {@link Forms} from the fields in scope. */
final class Expressions {
  private static final Pattern HOLE = Pattern.compile("<(?:(bag|list):)?(\\w+)([!=.]?)>");
  private static final Pattern FIELD = Pattern.compile("\\b[fnr]\\d|\\$|group|cube|token");
  private static final int DEPTH = 2;

  private final Dice dice;
  private final List<Field> leaves = new ArrayList<>();

  /** Takes each field as a script refers to it. */
  Expressions(Dice dice, List<Field> references) {
    this.dice = dice;
    references.forEach(this::addWithParts);
  }

  private void addWithParts(Field field) {
    leaves.add(field);
    if (field.kind() == Kind.TUPLE) {
      Field.references(field.parts(), dice)
          .forEach(part -> addWithParts(part.as(field.text() + "." + part.text())));
    } else if (field.kind() == Kind.MAP) {
      leaves.add(field.parts().get(0).as(field.text() + "#'" + dice.pick(Data.MAP_KEYS) + "'"));
    }
  }

  Field leaf(Predicate<Kind> wanted) {
    return dice.pick(leaves.stream().filter(leaf -> wanted.test(leaf.kind())).toList());
  }

  /** Never a constant, for which Pig would drop a nested FILTER and leave a null bag null. */
  String condition() {
    return dice.retrying(
        () -> {
          List<String> forms = dice.percent(12) ? Forms.WHOLE_CONDITIONS : Forms.CONDITIONS;
          String condition = fill(dice.pick(forms), Kind.BOOLEAN, DEPTH);
          dice.require(FIELD.matcher(condition).find());
          return condition;
        });
  }

  /** An expression of any type but a container's. */
  Field any() {
    return dice.retrying(
        () -> {
          Kind kind =
              dice.percent(14)
                  ? Kind.OPAQUE
                  : dice.percent(35)
                      ? dice.pick(Kind.KEYS)
                      : leaf(Forms.CONSTANTS::containsKey).kind();
          return new Field(compound(kind, DEPTH), kind);
        });
  }

  /** An expression that is one call of a function over a bag. */
  Field aggregate() {
    return dice.retrying(
        () -> {
          Kind kind = dice.percent(35) ? Kind.LONG : dice.pick(List.of(Kind.values()));
          List<String> forms = Forms.BY_TYPE.getOrDefault(kind, List.of());
          String form =
              dice.pick(forms.stream().filter(f -> f.matches(".*<(bag|list).*")).toList());
          return new Field(fill(form, kind, 1), kind);
        });
  }

  /** Usually a field of the type, or else an expression that reads some field. */
  String key(Kind kind) {
    boolean plain = dice.percent(75) && leaves.stream().anyMatch(leaf -> leaf.kind() == kind);
    String key = plain ? leaf(kind::equals).text() : compound(kind, 1);
    // With a constant for a key, Pig may never finish.
    dice.require(FIELD.matcher(key).find());
    return key;
  }

  String of(Kind kind, int depth) {
    if (depth > 0 && dice.percent(45)) {
      return compound(kind, depth);
    }
    boolean field = dice.percent(85) && leaves.stream().anyMatch(leaf -> leaf.kind() == kind);
    return field ? leaf(kind::equals).text() : word(Forms.CONSTANTS.get(kind));
  }

  private String compound(Kind kind, int depth) {
    boolean general = kind != Kind.OPAQUE && dice.percent(12);
    List<String> forms = general ? Forms.OF_ANY_TYPE : Forms.BY_TYPE.get(kind);
    return dice.retrying(() -> fill(dice.pick(forms), kind, depth));
  }

  private String fill(String form, Kind own, int depth) {
    Kind key = dice.pick(List.of(Kind.INT, Kind.CHARARRAY, Kind.CHARARRAY, Kind.LONG, Kind.DOUBLE));
    String filled =
        HOLE.matcher(form)
            .replaceAll(
                hole ->
                    Matcher.quoteReplacement(
                        hole(hole.group(1), hole.group(2), hole.group(3), own, key, depth - 1)));
    // Pig miscalculates calls and MATCHES when it folds constants, so only arithmetic may be one.
    dice.require(FIELD.matcher(filled).find() || !filled.matches(".*[A-Z]\\w+[( ].*"));
    return filled;
  }

  private String hole(String bag, String name, String mark, Kind own, Kind key, int depth) {
    if (Forms.WORDS.containsKey(name)) {
      return word(Forms.WORDS.get(name));
    }
    return switch (name) {
      case "condition" -> nestedCondition(depth);
      case "any" -> leaf(kind -> kind != Kind.OPAQUE && kind != Kind.BIGDECIMAL).text();
      case "bag" -> leaf(Kind::isBag).text();
      case "rows" -> leaf(Kind.BAG::equals).text();
      case "map" -> leaf(Kind.MAP::equals).text();
      case "T" -> value(bag, own, mark, depth);
      case "K" -> value(bag, key, mark, depth);
      case "number" -> value(bag, dice.pick(Kind.NUMBERS), mark, depth);
      default -> value(bag, Kind.valueOf(name.toUpperCase(Locale.ROOT)), mark, depth);
    };
  }

  private String nestedCondition(int depth) {
    return dice.retrying(
        () -> {
          String form = dice.pick(Forms.CONDITIONS);
          dice.require(depth > 0 || !form.contains("<condition>"));
          return fill(form, Kind.BOOLEAN, depth);
        });
  }

  private String value(String bag, Kind kind, String mark, int depth) {
    if (bag != null) {
      Field whole = leaf(bag.equals("list") ? Kind.LIST::equals : Kind::isBag);
      List<Field> parts = Field.references(whole.parts(), dice);
      return whole.text()
          + "."
          + dice.pick(parts.stream().filter(part -> part.kind() == kind).toList()).text();
    }
    return switch (mark) {
      case "." -> leaf(kind::equals).text();
      case "=" -> word(Forms.CONSTANTS.get(kind));
      case "!" -> {
        String field = leaf(kind::equals).text();
        yield "(%s IS NULL ? %s : %s)".formatted(field, word(Forms.CONSTANTS.get(kind)), field);
      }
      default -> of(kind, depth);
    };
  }

  private String word(String words) {
    return dice.pick(Splitter.on(' ').splitToList(words));
  }
}
