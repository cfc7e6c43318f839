package dev.duroc.latin.bind.expression;

import static dev.duroc.builtin.type.PigType.DOUBLE;
import static dev.duroc.builtin.type.PigType.LONG;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.duroc.builtin.BagAggregate;
import dev.duroc.builtin.type.Field;
import dev.duroc.builtin.type.Schema;
import dev.duroc.builtin.type.TypeKind;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.DurocException;
import dev.duroc.diagnostic.Span;
import dev.duroc.latin.bind.scope.NamedExpression;
import dev.duroc.latin.bind.scope.Scope;
import dev.duroc.latin.bind.scope.TypeErrors;
import dev.duroc.latin.plan.BoundExpression;
import dev.duroc.latin.plan.BoundOperator;
import dev.duroc.latin.syntax.Expression;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Binds one call of COUNT, SUM or another {@link BagAggregate}. */
record AggregateCallBinder(Scope scope, Expression.Call call) {
  BoundExpression bind(BagAggregate function, List<NamedExpression> arguments) {
    if (arguments.size() != 1
        || (call.arguments().get(0) instanceof Expression.Star
            && arguments.get(0).kind() != TypeKind.BAG)) {
      throw notOneBag(function, arguments);
    }
    NamedExpression argument = arguments.get(0);
    if (argument.kind() != TypeKind.BAG
        && (argument.kind() != TypeKind.BYTEARRAY || isReadFromFile(argument))) {
      throw notABag(function, argument);
    }
    BoundExpression bag = PigTypeCoercion.to(TypeKind.BAG, argument.expression());
    if (function.isCount()) {
      return new BoundExpression.Aggregate(function, bag, LONG);
    }
    Schema fields = bag.type().fields();
    if (fields != null && fields.size() > 1) {
      String field =
          fields.fields().stream()
              .filter(one -> one.type().kind().isNumber())
              .map(Field::name)
              .filter(Objects::nonNull)
              .reduce((first, last) -> last)
              .orElse("$0");
      throw TypeErrors.mismatch(function + " needs one field of the bag", argument.span())
          .because("each tuple of " + argument.quoted() + " has " + fields.size())
          .fix(
              "choose it with a dot, as in `"
                  + function
                  + "("
                  + argument.span().text()
                  + "."
                  + field
                  + ")`")
          .toException();
    }
    TypeKind values = fields == null ? TypeKind.BYTEARRAY : fields.get(0).type().kind();
    if (values == TypeKind.BYTEARRAY) {
      return new BoundExpression.Aggregate(function, asDoubles(bag), DOUBLE);
    }
    return new BoundExpression.Aggregate(
        function,
        bag,
        function
            .resultType(values)
            .orElseThrow(() -> wrongElementType(function, argument, values)));
  }

  /** Casts a bag's bytearrays to doubles, which Pig does even for MIN and MAX. */
  private static BoundExpression asDoubles(BoundExpression bag) {
    BoundExpression.Row row = BoundExpression.Row.in(bag);
    return DereferenceBinder.map(
        bag,
        row,
        BoundExpression.tuple(
            List.of(PigTypeCoercion.to(DOUBLE, new BoundExpression.FieldAccess(row, 0)))),
        null);
  }

  /** An untyped field may hold a bag if an operator produced it, but one that LOAD read is text. */
  private boolean isReadFromFile(NamedExpression argument) {
    return argument.expression() instanceof BoundExpression.Scalar
        || (argument.expression() instanceof BoundExpression.FieldAccess
            && scope.relation().origin().node() instanceof BoundOperator.Load);
  }

  private static DurocException wrongElementType(
      BagAggregate function, NamedExpression argument, TypeKind values) {
    return TypeErrors.mismatch(function + " needs numbers", argument.span())
        .because(argument.quoted() + " holds " + values + "s")
        .fix(
            values == TypeKind.CHARARRAY
                ? "declare the field as a number in LOAD, or cast it before grouping"
                : "choose a field that is a number")
        .toException();
  }

  private DurocException notABag(BagAggregate function, NamedExpression argument) {
    Diagnostic error = TypeErrors.mismatch(function + " needs a bag", call.span());
    String alias = requireNonNullElse(scope.relation().alias(), "rows");
    Optional<String> bag = groupBagName();
    if (bag.isPresent()) {
      String field =
          argument.expression() instanceof BoundExpression.Scalar && argument.name() != null
              ? "." + argument.name()
              : function.isCount() ? "" : ".field";
      return error
          .because(argument.quoted() + " is one " + argument.kind())
          .fix(
              "the rows of each group are in `"
                  + bag.get()
                  + "`: write `"
                  + function
                  + "("
                  + bag.get()
                  + field
                  + ")`")
          .toException();
    }
    boolean plain =
        argument.expression() instanceof BoundExpression.FieldAccess
            || argument.expression() instanceof BoundExpression.Scalar;
    String fix =
        plain && argument.name() != null
            ? suggestGroupAll("", alias, function + "(" + alias + "." + argument.name() + ")")
            : suggestGroupAll(
                "terms = FOREACH " + alias + " GENERATE " + argument.span().text() + " AS term; ",
                "terms",
                function + "(terms.term)");
    return error
        .because(
            argument.quoted() + " is one " + argument.kind() + " in each row of " + scope.label())
        .fix(fix)
        .toException();
  }

  private String suggestGroupAll(String preparation, String alias, String aggregate) {
    return "group first: `%swhole = GROUP %s ALL; %s = FOREACH whole GENERATE %s;`"
        .formatted(preparation, alias, scope.target(), aggregate);
  }

  private DurocException notOneBag(BagAggregate function, List<NamedExpression> arguments) {
    if (call.arguments().size() != 1) {
      return TypeErrors.mismatch(function + " takes one bag", call.span())
          .fix(
              "write `"
                  + function
                  + "("
                  + groupBagName().orElse("bag")
                  + (function.isCount() ? ")`" : ".field)`"))
          .toException();
    }
    Span star = call.arguments().get(0).span();
    String meaning =
        arguments.size() == 2 && arguments.get(0).name() != null && arguments.get(1).name() != null
            ? "the two fields `"
                + arguments.get(0).name()
                + "` and `"
                + arguments.get(1).name()
                + "`"
            : "the fields of one row";
    String alias = requireNonNullElse(scope.relation().alias(), "rows");
    return TypeErrors.mismatch(function + " needs a bag", star)
        .because("`" + star.text() + "` here means " + meaning)
        .fix(
            groupBagName()
                .map(bag -> "to count each group's rows, write `COUNT_STAR(" + bag + ")`")
                .orElse(suggestGroupAll("", alias, "COUNT_STAR(" + alias + ")")))
        .toException();
  }

  private Optional<String> groupBagName() {
    Schema schema = scope.schema();
    boolean grouped =
        schema != null
            && !scope.isNested()
            && scope.relation().origin().node() instanceof BoundOperator.Group;
    return grouped ? Optional.ofNullable(requireNonNull(schema).get(1).name()) : Optional.empty();
  }
}
