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

/**
 * Applies the AS clause of a GENERATE item: names the values, and casts those with a declared type.
 */
public final class AsClauseBinder {
  private AsClauseBinder() {}

  public static List<NamedExpression> apply(
      PigBindingCompatibility compatibility, GenerateItem item, List<NamedExpression> given) {
    List<FieldDeclaration> declared = item.as();
    List<NamedExpression> values = given;
    if (given.size() == 1 && given.get(0).spread()) {
      // The tuple's width is otherwise unknown, so it is truncated or padded to match the AS
      // clause.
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
      compatibility.checkCast(values.get(i), named.get(i).kind());
    }
    return named;
  }

  /** Names and casts one value per declaration. */
  public static List<NamedExpression> apply(
      List<FieldDeclaration> declared, List<NamedExpression> values) {
    List<NamedExpression> named = new ArrayList<>();
    for (FieldDeclaration declaration : declared) {
      NamedExpression value = values.get(named.size());
      PigType type = declaration.type();
      NamedExpression cast =
          type == null ? value : PigTypeCoercion.explicit(complete(type, value.type()), value);
      named.add(
          declaration.name() == null
              ? cast
              : cast.named(declaration.name()).at(declaration.span()));
    }
    return named;
  }

  /** Returns the declared type, with any unspecified parts taken from the actual type. */
  private static PigType complete(PigType declared, PigType actual) {
    Schema declaredContents = declared.contents();
    Schema actualContents = actual.contents();
    if (declared.is(TypeKind.BYTEARRAY)
        || (declared.kind() == actual.kind() && declaredContents == null)) {
      return actual;
    } else if (declared.kind() != actual.kind()
        || declaredContents == null
        || actualContents == null
        || declaredContents.size() != actualContents.size()) {
      return declared;
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : declaredContents.fields()) {
      Field other = actualContents.get(fields.size());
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
