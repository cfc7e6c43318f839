package dev.duroc.latin.bind.expression;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Kind;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.bind.scope.PigRules;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.syntax.Declaration;
import dev.duroc.latin.syntax.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Applies the AS clause of a GENERATE, which names values and casts those that it gives types. */
public final class Declarations {
  private Declarations() {}

  public static List<Value> apply(PigRules rules, Item item, List<Value> given) {
    List<Declaration> declared = item.as();
    List<Value> values = given;
    if (given.size() == 1 && given.get(0).spread()) {
      // Nothing else says how wide the tuple is, so it is cut or padded to fit.
      Value tuple = given.get(0);
      values =
          IntStream.range(0, declared.size())
              .mapToObj(i -> Value.fieldOf(tuple.term(), i, tuple.span()))
              .toList();
    }
    if (values.size() != declared.size()) {
      boolean packed = !item.flatten() && values.size() == 1 && values.get(0).kind().isComplex();
      throw TypeErrors.mismatch(
              "AS gives " + count(declared.size(), "name") + " to " + count(values.size(), "field"),
              item.span())
          .fix(
              packed
                  ? "take it apart first: `FLATTEN(" + item.value().span().text() + ")`"
                  : "give one name for each field, in parentheses")
          .toException();
    }
    List<Value> named = apply(declared, values);
    for (int i = 0; i < named.size(); i++) {
      rules.cast(values.get(i), named.get(i).kind());
    }
    return named;
  }

  /** Names and casts as many values as there are declarations. */
  public static List<Value> apply(List<Declaration> declared, List<Value> values) {
    List<Value> named = new ArrayList<>();
    for (Declaration declaration : declared) {
      Value value = values.get(named.size());
      PigType type = declaration.type();
      Value cast = type == null ? value : Coercion.explicit(complete(type, value.type()), value);
      named.add(
          declaration.name() == null
              ? cast
              : cast.named(declaration.name()).at(declaration.span()));
    }
    return named;
  }

  /** The declared type, with whatever it leaves unsaid taken from the actual one. */
  private static PigType complete(PigType declared, PigType actual) {
    Schema said = declared.contents();
    Schema known = actual.contents();
    if (declared.is(Kind.BYTEARRAY) || (declared.kind() == actual.kind() && said == null)) {
      return actual;
    } else if (declared.kind() != actual.kind()
        || said == null
        || known == null
        || said.size() != known.size()) {
      return declared;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : said.fields()) {
      Field other = known.get(fields.size());
      fields.add(
          new Field(
              field.name() == null ? other.name() : field.name(),
              complete(field.type(), other.type())));
    }
    return new PigType(declared.kind(), Schema.of(fields));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
