package dev.duroc.latin.bind;

import static dev.duroc.builtin.type.PigType.BYTEARRAY;
import static dev.duroc.builtin.type.PigType.CHARARRAY;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.MapFunctions;
import dev.duroc.builtin.Shapes;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.latin.bind.expression.Declarations;
import dev.duroc.latin.bind.expression.ExpressionBinder;
import dev.duroc.latin.bind.scope.Fields;
import dev.duroc.latin.bind.scope.NameErrors;
import dev.duroc.latin.bind.scope.PigRules;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.Value;
import dev.duroc.latin.plan.Generator;
import dev.duroc.latin.plan.Term;
import dev.duroc.latin.syntax.Declaration;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.Item;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds the items of one GENERATE, with their FLATTENs and AS clauses. */
final class GenerateBinder {
  private final ImmutableList.Builder<Generator.Unnest> unnests = ImmutableList.builder();
  private final List<Value> values = new ArrayList<>();

  /** The positions of the fields that FLATTEN took from something without a name. */
  private final Set<Integer> unprefixed = new HashSet<>();

  private final PigRules rules;

  private GenerateBinder(PigRules rules) {
    this.rules = rules;
  }

  static Generator bind(Scope scope, List<Item> items) {
    ImmutableMap.Builder<String, Expression> defining = ImmutableMap.builder();
    for (Item item : items) {
      item.as().stream()
          .map(Declaration::name)
          .filter(Objects::nonNull)
          .forEach(name -> defining.put(name, item.value()));
    }
    ExpressionBinder expressions =
        new ExpressionBinder(scope.whileDefining(defining.buildKeepingLast()));
    GenerateBinder generate = new GenerateBinder(scope.environment().pigRules());
    items.forEach(item -> generate.add(item, expressions.expand(item.value())));
    return new Generator(generate.unnests.build(), Value.tuple(generate.uniquelyNamed()));
  }

  private void add(Item item, List<Value> bound) {
    List<Value> fields = new ArrayList<>();
    for (Value value : bound) {
      if (item.flatten() && item.as().isEmpty() && value.name() == null) {
        List<Value> parts = flatten(value);
        IntStream.range(0, parts.size())
            .forEach(i -> unprefixed.add(values.size() + fields.size() + i));
        fields.addAll(parts);
      } else {
        fields.addAll(item.flatten() ? flatten(value) : List.of(value));
      }
    }
    values.addAll(item.as().isEmpty() ? fields : Declarations.apply(rules, item, fields));
  }

  private List<Value> flatten(Value value) {
    Term term = value.term();
    return switch (value.kind()) {
      case TUPLE -> prefixed(term, value);
      case BAG -> prefixed(unnest(term), value);
      case MAP -> {
        PigType entries =
            PigType.bag(
                Schema.of(new Field("key", CHARARRAY), new Field("value", value.type().element())));
        yield prefixed(unnest(Term.apply(MapFunctions.ENTRIES, entries, term)), value);
      }
      // Pig decides by what a bytearray turns out to be, though it counts it as one field.
      case BYTEARRAY ->
          List.of(
              value.with(
                  new Term.Get(
                      unnest(Term.apply(Shapes.ROWS_OF.at(value.span()), PigType.BAG, term)), 0)));
      default -> List.of(value);
    };
  }

  private Term.Row unnest(Term bag) {
    Term.Row row = Term.Row.in(bag);
    unnests.add(new Generator.Unnest(row, bag));
    return row;
  }

  private static List<Value> prefixed(Term tuple, Value from) {
    return Value.fieldsOf(tuple, from.span()).stream()
        .map(field -> field.named(field.field().prefixed(from.name()).name()))
        .toList();
  }

  /** A field with no prefix gets the one that Pig always gives it, if its name is taken. */
  private List<Value> uniquelyNamed() {
    Set<String> taken = new HashSet<>();
    boolean hasSchema = values.stream().noneMatch(Value::spread);
    for (int i = 0; i < values.size(); i++) {
      String name = values.get(i).name();
      if (hasSchema && name != null && !unprefixed.contains(i) && !taken.add(name)) {
        throw NameErrors.duplicate(name, values.get(i).span());
      }
    }
    List<Value> named = new ArrayList<>();
    for (Value value : values) {
      boolean clashes =
          value.name() != null && unprefixed.contains(named.size()) && !taken.add(value.name());
      named.add(clashes ? value.named(Fields.NO_PREFIX + "::" + value.name()) : value);
    }
    return named;
  }
}
