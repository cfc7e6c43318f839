package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Flatten;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.translate.pig.expression.ArrayTranslator;
import dev.duroc.translate.pig.expression.PigExpression;
import dev.duroc.translate.pig.plan.ColumnUsage;
import dev.duroc.translate.pig.plan.NodeComment;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Translates the rows of an array to FLATTEN of its bag. */
final class UnnestTranslator {
  private UnnestTranslator() {}

  static PigRelation translate(Flatten flatten, QueryTranslator translator) {
    PigScriptBuilder script = translator.script();
    ColumnUsage usage = translator.usage(flatten);
    PigRelation input = translator.rows(flatten.getInput()).ensureFlattened(script);
    PigNameAllocator names = new PigNameAllocator();
    List<GenerateItem> items = new ArrayList<>();
    List<String> fields = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    SortedMap<Integer, PigRelation.Column> columns = new TreeMap<>();
    for (int index : usage.used().set(flatten.field())) {
      PigRelation.Column column = input.column(index);
      boolean isBag = index == flatten.field();
      PigExpression value =
          isBag
              ? ArrayTranslator.toFlatten(column.expression(), script.deferringNotesTo(notes))
              : column.expression();
      String name = names.field(isBag ? elementName(flatten, usage) : column.name());
      Expression field = Expression.reference(name);
      PigExpression result =
          isBag
              ? ArrayTranslator.elementOf(value.type(), field)
              : PigExpression.of(field, value.type(), value.nullable());
      GenerateItem item = GenerateItem.of(value.value());
      boolean unchanged = !isBag && field.equals(value.value()) && input.fields().contains(name);
      items.add(
          isBag
              ? new GenerateItem(
                  Span.NOWHERE,
                  value.value(),
                  /* flatten= */ true,
                  ImmutableList.of(
                      FieldDeclaration.of(
                          name, value.type().fields() == null ? result.type() : null)))
              : unchanged ? item : item.named(name));
      fields.add(name);
      columns.put(index, column.named(name).with(result));
    }
    String element = requireNonNull(columns.get(flatten.field())).name();
    NodeComment comment =
        translator
            .comment(flatten)
            .and("FLATTEN makes a row for each element of a bag.")
            .named(Nouns.plural(element));
    return ForeachWriter.write(
            input.withComment(comment, notes), element, items, fields, columns, script)
        .withSubject(element);
  }

  private static String elementName(Flatten flatten, ColumnUsage usage) {
    return usage
        .name(flatten.field(), flatten.getRowType())
        .filter(name -> !name.matches("unnest|explode|col"))
        .orElse("element");
  }
}
