package dev.duroc.translate.print;

import static dev.duroc.translate.print.PrettyPrinter.commas;
import static dev.duroc.translate.print.PrettyPrinter.fill;
import static dev.duroc.translate.print.PrettyPrinter.text;

import com.google.common.base.Joiner;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FieldDeclaration;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.latin.syntax.GenerateItem;
import dev.duroc.latin.syntax.Name;
import dev.duroc.latin.syntax.NestedOperator;
import dev.duroc.latin.syntax.Operator;
import dev.duroc.latin.syntax.OperatorInput;
import dev.duroc.latin.syntax.PigKeywords;
import dev.duroc.latin.syntax.SortKey;
import java.util.ArrayList;
import java.util.List;

/** Prints the relational operators that SQL can be translated into. */
final class OperatorPrinter {
  private OperatorPrinter() {}

  /** The operator, unless it is a FOREACH with a block, which takes lines of its own. */
  static PrettyPrinter print(OperatorInput input) {
    if (input instanceof Name name) {
      return text(name.text());
    } else if (input instanceof Operator.Load load) {
      return load(load);
    } else if (input instanceof Operator.Foreach foreach && foreach.steps().isEmpty()) {
      return generate("FOREACH " + name(foreach.input()) + " GENERATE", foreach.items());
    } else if (input instanceof Operator.Filter filter) {
      return ExpressionPrinter.print(filter.condition())
          .after("FILTER " + name(filter.input()) + " BY ");
    } else if (input instanceof Operator.Group group) {
      return keyed(group.inputs().size() == 1 ? "GROUP " : "COGROUP ", group.inputs(), "");
    } else if (input instanceof Operator.Join join) {
      return keyed(
          "JOIN ",
          join.inputs(),
          join.type() == Operator.JoinType.INNER ? "" : " " + join.type() + " OUTER");
    } else if (input instanceof Operator.Cross cross) {
      return names(cross.inputs()).after("CROSS ");
    } else if (input instanceof Operator.Union union) {
      return names(union.inputs()).after(union.onSchema() ? "UNION ONSCHEMA " : "UNION ");
    } else if (input instanceof Operator.Distinct distinct) {
      return text("DISTINCT " + name(distinct.input()));
    } else if (input instanceof Operator.Order order && order.comparator() == null) {
      return sortKeys(order.keys()).after("ORDER " + name(order.input()));
    } else if (input instanceof Operator.Rank rank) {
      return sortKeys(rank.keys())
          .after("RANK " + name(rank.input()))
          .then(rank.dense() ? " DENSE" : "");
    } else if (input instanceof Operator.Limit limit) {
      return ExpressionPrinter.print(limit.count()).after("LIMIT " + name(limit.input()) + " ");
    }
    throw new IllegalArgumentException("no translation holds " + input);
  }

  static PrettyPrinter print(NestedOperator nested) {
    if (nested instanceof NestedOperator.Value value) {
      return ExpressionPrinter.print(value.value());
    } else if (nested instanceof NestedOperator.Filter filter) {
      return ExpressionPrinter.print(filter.condition())
          .after("FILTER " + flat(filter.bag()) + " BY ");
    } else if (nested instanceof NestedOperator.Order order && order.comparator() == null) {
      return sortKeys(order.keys()).after("ORDER " + flat(order.bag()));
    } else if (nested instanceof NestedOperator.Distinct distinct) {
      return ExpressionPrinter.print(distinct.bag()).after("DISTINCT ");
    } else if (nested instanceof NestedOperator.Limit limit) {
      return ExpressionPrinter.print(limit.count()).after("LIMIT " + flat(limit.bag()) + " ");
    } else if (nested instanceof NestedOperator.Foreach foreach) {
      return generate("FOREACH " + flat(foreach.bag()) + " GENERATE", foreach.items());
    }
    return ExpressionPrinter.list(((NestedOperator.Cross) nested).bags()).after("CROSS ");
  }

  /** Plain fields share lines, and anything longer gets a line to itself. */
  static PrettyPrinter generate(String opening, List<GenerateItem> items) {
    List<PrettyPrinter> parts = new ArrayList<>(List.of(text(opening)));
    parts.addAll(commas(items.stream().map(OperatorPrinter::item).toList()));
    boolean plain =
        items.stream()
            .allMatch(item -> item.value() instanceof Expression.Reference && item.as().isEmpty());
    return plain ? fill(parts) : PrettyPrinter.stack(parts);
  }

  static PrettyPrinter function(FunctionSpec function) {
    List<PrettyPrinter> arguments =
        function.arguments().stream()
            .map(argument -> text(PigKeywords.quote(argument.value())))
            .toList();
    String name = function.name().text();
    // A name that DEFINE gave needs no parentheses, and a class's reads better with them.
    return arguments.isEmpty() && !name.contains(".")
        ? text(name)
        : fill(commas(arguments)).parenthesized().after(name);
  }

  static String name(OperatorInput input) {
    return input instanceof Name name ? name.text() : print(input).parenthesized().flat();
  }

  private static PrettyPrinter load(Operator.Load load) {
    PrettyPrinter source = text("LOAD " + PigKeywords.quote(load.path().value()));
    if (load.using() != null) {
      source = fill(List.of(source, function(load.using()).after("USING ")));
    }
    return load.as().isEmpty()
        ? source
        : fill(List.of(source, declarations(load.as()).parenthesized().after("AS ")));
  }

  private static PrettyPrinter item(GenerateItem item) {
    PrettyPrinter value = ExpressionPrinter.print(item.value());
    PrettyPrinter produced = item.flatten() ? value.parenthesized().after("FLATTEN") : value;
    if (item.as().isEmpty()) {
      return produced;
    }
    PrettyPrinter names = declarations(item.as());
    return item.as().size() == 1
        ? produced.then(" AS " + names.flat())
        : fill(List.of(produced, names.parenthesized().after("AS ")));
  }

  private static PrettyPrinter declarations(List<FieldDeclaration> fields) {
    return fill(
        commas(
            fields.stream()
                .map(field -> text(Joiner.on(':').skipNulls().join(field.name(), field.type())))
                .toList()));
  }

  private static PrettyPrinter keyed(
      String keyword, List<Operator.Keyed> inputs, String afterFirst) {
    List<PrettyPrinter> parts = new ArrayList<>();
    for (Operator.Keyed input : inputs) {
      PrettyPrinter keys = ExpressionPrinter.list(input.keys());
      PrettyPrinter by =
          input.keys().isEmpty()
              ? text(" ALL")
              : (input.keys().size() == 1 ? keys : keys.parenthesized()).after(" BY ");
      parts.add(
          by.after(name(input.input()))
              .then((input.inner() ? " INNER" : "") + (parts.isEmpty() ? afterFirst : "")));
    }
    return PrettyPrinter.stack(commas(parts)).after(keyword);
  }

  private static PrettyPrinter sortKeys(List<SortKey> keys) {
    List<PrettyPrinter> parts =
        keys.stream()
            .map(key -> text(flat(key.field()) + (key.descending() ? " DESC" : "")))
            .toList();
    return keys.isEmpty() ? text("") : fill(commas(parts)).after(" BY ");
  }

  private static PrettyPrinter names(List<OperatorInput> inputs) {
    return fill(commas(inputs.stream().map(input -> text(name(input))).toList()));
  }

  private static String flat(Expression expression) {
    return ExpressionPrinter.print(expression).flat();
  }
}
