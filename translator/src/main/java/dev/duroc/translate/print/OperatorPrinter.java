package dev.duroc.translate.print;

import static dev.duroc.translate.print.PrettyDoc.commas;
import static dev.duroc.translate.print.PrettyDoc.fill;
import static dev.duroc.translate.print.PrettyDoc.text;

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

  /** Prints any operator except a FOREACH with a nested block, which needs lines of its own. */
  static PrettyDoc print(OperatorInput input) {
    if (input instanceof Name name) {
      return text(name.text());
    } else if (input instanceof Operator.Load load) {
      return load(load);
    } else if (input instanceof Operator.Foreach foreach && foreach.steps().isEmpty()) {
      return generate("FOREACH " + name(foreach.input()) + " GENERATE", foreach.items());
    } else if (input instanceof Operator.Filter filter) {
      PrettyDoc condition = ExpressionPrinter.print(filter.condition());
      String opening = "FILTER " + name(filter.input()) + " BY";
      boolean hasParts =
          filter.condition() instanceof Expression.Binary top
              && (top.op() == Expression.Op.AND || top.op() == Expression.Op.OR);
      return hasParts ? condition.prepend(opening + " ") : fill(List.of(text(opening), condition));
    } else if (input instanceof Operator.Group group) {
      return keyed(group.inputs().size() == 1 ? "GROUP " : "COGROUP ", group.inputs(), "");
    } else if (input instanceof Operator.Cube cube) {
      return fill(commas(cube.dimensions().stream().map(OperatorPrinter::dimensions).toList()))
          .prepend("CUBE " + name(cube.input()) + " BY ");
    } else if (input instanceof Operator.Join join) {
      return keyed(
          "JOIN ",
          join.inputs(),
          join.type() == Operator.JoinType.INNER ? "" : " " + join.type() + " OUTER");
    } else if (input instanceof Operator.Cross cross) {
      return names(cross.inputs()).prepend("CROSS ");
    } else if (input instanceof Operator.Union union) {
      return names(union.inputs()).prepend(union.onSchema() ? "UNION ONSCHEMA " : "UNION ");
    } else if (input instanceof Operator.Distinct distinct) {
      return text("DISTINCT " + name(distinct.input()));
    } else if (input instanceof Operator.Order order && order.comparator() == null) {
      return sortKeys(order.keys()).prepend("ORDER " + name(order.input()));
    } else if (input instanceof Operator.Rank rank) {
      return sortKeys(rank.keys())
          .prepend("RANK " + name(rank.input()))
          .append(rank.dense() ? " DENSE" : "");
    } else if (input instanceof Operator.Limit limit) {
      return ExpressionPrinter.print(limit.count()).prepend("LIMIT " + name(limit.input()) + " ");
    }
    throw new IllegalArgumentException("a translation cannot contain " + input);
  }

  static PrettyDoc print(NestedOperator nested) {
    if (nested instanceof NestedOperator.Value value) {
      return ExpressionPrinter.print(value.value());
    } else if (nested instanceof NestedOperator.Filter filter) {
      return ExpressionPrinter.print(filter.condition())
          .prepend("FILTER " + flat(filter.bag()) + " BY ");
    } else if (nested instanceof NestedOperator.Order order && order.comparator() == null) {
      return sortKeys(order.keys()).prepend("ORDER " + flat(order.bag()));
    } else if (nested instanceof NestedOperator.Distinct distinct) {
      return ExpressionPrinter.print(distinct.bag()).prepend("DISTINCT ");
    } else if (nested instanceof NestedOperator.Limit limit) {
      return ExpressionPrinter.print(limit.count()).prepend("LIMIT " + flat(limit.bag()) + " ");
    } else if (nested instanceof NestedOperator.Foreach foreach) {
      return generate("FOREACH " + flat(foreach.bag()) + " GENERATE", foreach.items());
    }
    return ExpressionPrinter.list(((NestedOperator.Cross) nested).bags()).prepend("CROSS ");
  }

  /**
   * Prints a GENERATE list. Plain fields share lines; otherwise each item gets its own line if the
   * list must be wrapped.
   */
  static PrettyDoc generate(String opening, List<GenerateItem> items) {
    List<PrettyDoc> parts = new ArrayList<>(List.of(text(opening)));
    parts.addAll(commas(items.stream().map(OperatorPrinter::item).toList()));
    boolean plain =
        items.stream()
            .allMatch(item -> item.value() instanceof Expression.Reference && item.as().isEmpty());
    return plain ? fill(parts) : PrettyDoc.stack(parts);
  }

  static PrettyDoc function(FunctionSpec function) {
    List<PrettyDoc> arguments =
        function.arguments().stream()
            .map(argument -> text(PigKeywords.quote(argument.value())))
            .toList();
    String name = function.name().text();
    // A name from DEFINE needs no parentheses, but a class name reads better with them.
    return arguments.isEmpty() && !name.contains(".")
        ? text(name)
        : fill(commas(arguments)).parenthesized().prepend(name);
  }

  static String name(OperatorInput input) {
    return input instanceof Name name ? name.text() : print(input).parenthesized().flat();
  }

  private static PrettyDoc load(Operator.Load load) {
    PrettyDoc source = text("LOAD " + PigKeywords.quote(load.path().value()));
    if (load.using() != null) {
      source = fill(List.of(source, function(load.using()).prepend("USING ")));
    }
    return load.as().isEmpty()
        ? source
        : fill(List.of(source, declarations(load.as()).parenthesized().prepend("AS ")));
  }

  private static PrettyDoc item(GenerateItem item) {
    PrettyDoc value = ExpressionPrinter.print(item.value());
    PrettyDoc produced = item.flatten() ? value.parenthesized().prepend("FLATTEN") : value;
    if (item.as().isEmpty()) {
      return produced;
    }
    PrettyDoc names = declarations(item.as());
    return item.as().size() == 1
        ? produced.append(" AS " + names.flat())
        : fill(List.of(produced, names.parenthesized().prepend("AS ")));
  }

  private static PrettyDoc declarations(List<FieldDeclaration> fields) {
    return fill(
        commas(
            fields.stream()
                .map(field -> text(Joiner.on(':').skipNulls().join(field.name(), field.type())))
                .toList()));
  }

  private static PrettyDoc keyed(String keyword, List<Operator.Keyed> inputs, String afterFirst) {
    List<PrettyDoc> parts = new ArrayList<>();
    for (Operator.Keyed input : inputs) {
      PrettyDoc keys = ExpressionPrinter.list(input.keys());
      PrettyDoc by =
          input.keys().isEmpty()
              ? text(" ALL")
              : (input.keys().size() == 1 ? keys : keys.parenthesized()).prepend(" BY ");
      parts.add(
          by.prepend(name(input.input()))
              .append((input.inner() ? " INNER" : "") + (parts.isEmpty() ? afterFirst : "")));
    }
    return PrettyDoc.stack(commas(parts)).prepend(keyword);
  }

  private static PrettyDoc dimensions(Operator.Dimensions dimensions) {
    return ExpressionPrinter.list(dimensions.fields())
        .parenthesized()
        .prepend(dimensions.rollup() ? "ROLLUP" : "CUBE");
  }

  private static PrettyDoc sortKeys(List<SortKey> keys) {
    List<PrettyDoc> parts =
        keys.stream()
            .map(key -> text(flat(key.field()) + (key.descending() ? " DESC" : "")))
            .toList();
    return keys.isEmpty() ? text("") : fill(commas(parts)).prepend(" BY ");
  }

  private static PrettyDoc names(List<OperatorInput> inputs) {
    return fill(commas(inputs.stream().map(input -> text(name(input))).toList()));
  }

  private static String flat(Expression expression) {
    return ExpressionPrinter.print(expression).flat();
  }
}
