package dev.duroc.latin.bind.expression;

import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.PigBindingCompatibility;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.GenerateItem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Applies the AS clause of a GENERATE, which names values and casts those that it gives types. */
public final class AsClauseBinder {
  private AsClauseBinder() {}

  public static List<NamedExpression> apply(
      PigBindingCompatibility rules, GenerateItem item, List<NamedExpression> given) {
    List<FieldDeclaration> declared = item.as();
    List<NamedExpression> values = given;
    if (given.size() == 1 && given.get(0).spread()) {
      // Nothing else says how wide the tuple is, so it is cut or padded to fit.
      NamedExpression tuple = given.get(0);
      values =
          IntStream.range(0, declared.size())
              .mapToObj(i -> NamedExpression.fieldOf(tuple.expression(), i, tuple.span()))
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
    List<NamedExpression> named = apply(declared, values);
    for (int i = 0; i < named.size(); i++) {
      rules.cast(values.get(i), named.get(i).kind());
    }
    return named;
  }

  /** Names and casts as many values as there are declarations. */
  public static List<NamedExpression> apply(
      List<FieldDeclaration> declared, List<NamedExpression> values) {
    List<NamedExpression> named = new ArrayList<>();
    for (FieldDeclaration definition : declared) {
      NamedExpression value = values.get(named.size());
      PigType type = definition.type();
      NamedExpression cast =
          type == null ? value : PigTypeCoercion.explicit(complete(type, value.type()), value);
      named.add(
          definition.name() == null ? cast : cast.named(definition.name()).at(definition.span()));
    }
    return named;
  }

  /** The declared type, with whatever it leaves unsaid taken from the actual one. */
  private static PigType complete(PigType declared, PigType actual) {
    Schema said = declared.contents();
    Schema known = actual.contents();
    if (declared.is(TypeKind.BYTEARRAY) || (declared.kind() == actual.kind() && said == null)) {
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
